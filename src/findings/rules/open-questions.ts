import { isFinished } from '../../model/item.js';
import { awaitsAnswer } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { aboutDocument, type Rule } from '../rule.js';

export const openQuestions: Rule = {
  name: 'open-questions',
  severity: 'warning',
  find: ({ documents, tracked, options: { unsure } }) =>
    documents.flatMap(({ path, items, questions }) => {
      const [first] = questions;
      if (unsure !== 'ask' || !first) return [];
      const waiting = items.filter((item) => !isFinished(item.status) && awaitsAnswer(item, { unsure, tracked }));
      const held =
        waiting.length > 0
          ? ` Until then, ${countOf(waiting.length, 'possible item gets', 'possible items get')} no issue.`
          : '';
      const fact = `${path} has ${countOf(questions.length, 'question')} about which lines are items.`;
      return { ...aboutDocument(path, `${fact} Run "debtsync review" to answer.${held}`), line: first.line };
    }),
};
