/** One of GitHub's typed errors. Any other exception is a fault in the sandbox, and is thrown at the test. */
export class Refusal extends Error {
  constructor(type, message) {
    super(message);
    this.type = type;
  }
}

export function refuse(type, message): never {
  throw new Refusal(type, message);
}

export const notFound = (what) => refuse('NOT_FOUND', `Could not resolve to ${what}.`);

export const unprocessable = (message) => refuse('UNPROCESSABLE', message);

export function checkLength(name, text, max) {
  if (text?.length > max && Array.from(text).length > max) {
    unprocessable(`${name} is too long (maximum is ${max} characters)`);
  }
}

export function checkName(name, text, max) {
  if (!text?.trim()) unprocessable(`${name} can't be blank`);
  checkLength(name, text, max);
}
