import { totalmem } from "node:os";
import { fileURLToPath } from "node:url";
import workerpool from "workerpool";
import { type Attempt, orThrow } from "../base/errors.ts";
import type { StartExecutor } from "../study/executor.ts";
import type { Job, Task } from "../validation/task.ts";
import { cellsOf, isLarge, makeRoomFor } from "./garbage.ts";

/** The build puts the worker beside every other file. */
const WORKER = fileURLToPath(new URL("./worker.js", import.meta.url));

/** About what each thread needs for its own fits. Together they keep to half of the machine's memory. */
const BYTES_PER_CELL = 28;

function shared(values: Float64Array): Float64Array {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = new Float64Array(new SharedArrayBuffer(values.byteLength));
  copy.set(values);
  return copy;
}

/** Runs tasks on worker threads, which all read one copy of a large table. */
export function onThreads(count: number): StartExecutor {
  return (job) => {
    // Shared memory is slower to copy from.
    const columns = job.data.columns.map((column) =>
      isLarge(job) ? { ...column, values: shared(column.values) } : column,
    );
    const workerData: Job = { ...job, data: { ...job.data, columns } };
    makeRoomFor("threads", job);
    const maxWorkers = Math.max(1, Math.min(count, Math.floor(totalmem() / 2 / (BYTES_PER_CELL * cellsOf(job)))));
    // A thread that inherits its parent's --input-type, as in `node --input-type=module --eval`, cannot start.
    const workerThreadOpts = { workerData, execArgv: [] };
    const pool = workerpool.pool(WORKER, { maxWorkers, workerType: "thread", workerThreadOpts });
    return {
      run: async <Input, Output>({ name }: Task<Input, Output>, input: Input) =>
        orThrow((await pool.exec("run", [name, input])) as Attempt<Output>),
      async close() {
        await pool.terminate(true);
      },
    };
  };
}
