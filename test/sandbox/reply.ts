/** Replies stay plain data until they leave the sandbox, so that the log and the faults can look inside. */
export function jsonReply(json, status = 200, headers = {}) {
  const type = { 'content-type': 'application/json; charset=utf-8' };
  return { status, headers: { ...type, ...headers }, text: JSON.stringify(json), json };
}

export const restFailure = (status, message, more = {}) =>
  jsonReply({ message, status: String(status), ...more }, status);

export const textReply = (text, status = 200, headers = {}) => ({
  status,
  headers: { 'content-type': 'text/plain', ...headers },
  text,
});

export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
