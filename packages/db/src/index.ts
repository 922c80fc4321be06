export { openDatabase, type Database, type Storage } from "./database.js";
export { DatabaseSetupError, DatabaseUnavailable } from "./errors.js";
export { isLostConnection, serverFaultIn } from "./faults.js";
export { Prisma } from "./generated/client.js";
export type { JobQueue, QueueCount } from "./jobs/queue.js";
export type { JobEnd, RunningJob } from "./jobs/runner.js";
export type { Lane, Tx } from "./sessions.js";
export { allOf, anyOf, literal, raw, sql, type Sql } from "./sql.js";
