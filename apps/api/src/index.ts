// What the `memhub` command needs to run a hub, and to act on one from the server's own shell.
export {
  asCaller,
  createHub,
  HubError,
  readSettings,
  SetupError,
  type HubConfig,
} from "@memhub/core";
export {
  checkArchive,
  exportTenant,
  importTenant,
  type ArchiveSummary,
} from "@memhub/core/archive";
export {
  createConsoleLink,
  createTenant,
  ensureDefaultTenant,
  identify,
  recoverAdminKey,
} from "@memhub/core/identity";
export { startServer, type RunningServer, type ServerOptions } from "./server.js";
export { startWorker } from "./worker.js";
