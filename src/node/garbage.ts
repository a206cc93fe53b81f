import { releaseMemory } from "../kernels/memory.ts";
import type { Job } from "../validation/task.ts";

const MANY_CELLS = 4_000_000;

export const isLarge = (job: Job): boolean => cellsOf(job) >= MANY_CELLS;

export const cellsOf = ({ data }: Job): number => data.rowCount * data.columns.length;

/**
 * V8 frees large arrays only when a thread next needs memory of its own, which an idle one never does. With a large
 * table that would leave hundreds of megabytes dead in each thread. It takes a process that has exposed `gc`.
 */
export function collectIfLarge(job: Job): void {
  if (isLarge(job)) globalThis.gc?.();
}

let lastTask: string | undefined;

/** Tasks of one kind reuse the kernels' memory. Another kind, such as judging after fitting, would only add to it. */
export function makeRoomFor(task: string, job: Job): void {
  if (isLarge(job) && task !== lastTask) {
    releaseMemory();
    collectIfLarge(job);
  }
  lastTask = task;
}
