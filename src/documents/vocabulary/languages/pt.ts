import type { Language } from '../language.js';

export const pt: Language = {
  fields: {
    title: 'título, nome, tarefa, dívida, débito, (dívida técnica/débito técnico), funcionalidade, pendência',
    status: 'situação',
    priority: 'prioridade',
    severity: 'severidade, gravidade, criticidade',
    owner: 'responsável, responsáveis, dono, atribuído a, equipe',
    target: 'prazo, data (alvo/limite/prevista/de entrega), previsão, vencimento',
    milestone: 'marco, versão alvo',
    closed: 'fechado em, (resolvido/concluído) em, resolvido, concluído, data de (conclusão/resolução)',
    revisit: 'revisitar quando, rever quando, gatilho',
    snooze: 'adiado até',
    exitCriteria: 'critério(s) de (saída/aceite/aceitação/conclusão), definição de pronto',
    dependsOn: 'dependência(s)',
    resolution: 'resolução, solução aplicada',
    description: 'descrição, resumo, detalhe(s)',
    effort: 'esforço, estimativa',
    detail:
      'risco, local, localização, arquivo(s), solução, solução proposta, ação, observaç(ão/ões), origem, onde, correção',
    tally: 'quantidade, qtd, mudanças',
    updated: 'última atualização, atualizado em',
    review: 'próxima revisão',
  },
  statuses: {
    open: 'pendente(s), abert(o/a)(s), em aberto, a fazer, não (iniciad/resolvid)(o/a), planejad(o/a)(s), adiad(o/a)(s)',
    in_progress: 'em andamento, em (progresso/curso/desenvolvimento/revisão)',
    blocked: 'bloquead(o/a)(s), em espera, aguardando, pausad(o/a)',
    done: '(concluíd/resolvid/feit/fechad/corrigid/quitad)(o/a)(s), entregue(s)',
    dropped: '(descartad/rejeitad)(o/a)(s), não será feito',
  },
  priorities: { P0: 'crític(a/o)(s)', P1: 'alt(a/o)(s)', P2: 'médi(a/o)(s)', P3: 'baix(a/o)(s)' },
  sections: {
    aside:
      'legenda …, modelo, regras …, convenções, sumário, histórico de …, fora d(e/o) escopo, definições, estatísticas, exemplo',
    commentary: 'resumo …, visão geral, introdução, observações, riscos, conclusão, processo …',
    work: 'dívida(s) …, débito(s) …, tarefas …, melhorias …, pendências …, limitações …, ações …, (curto/médio/longo) prazo',
  },
  stages: 'marco, versão, onda',
  plans: 'plano, próximos passos, recomendações',
  filler: 'do, da, dos, das, e, dívida(s), débito(s), técnico(s), tarefa(s), itens, prioridade, recentemente',
  placeholders: 'nenhum(a), ninguém, a definir, sem (responsável/prazo), não atribuído',
  months: 'janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro',
};
