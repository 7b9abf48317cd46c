import { setFlagsFromString } from 'node:v8';

/**
 * On a large machine V8 lets the heap grow to four times what is alive before it collects again. A run holds all of
 * its items and issues at once, so that would double its peak memory, to save very little time.
 */
export function restrainHeap(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
