/** One line of `debtsync doctor`. */
export interface Checkup {
  /** What was tested: `repository acme/shop`. */
  subject: string;
  verdict: 'ok' | 'warning' | 'failed';
  /** What was found and, unless all is well, how to mend it. */
  message: string;
}
