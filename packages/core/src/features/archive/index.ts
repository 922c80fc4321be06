export { exportOwnTenant, exportTenant } from "./export.js";
export { importTenant } from "./import.js";
export { checkArchive, type ArchiveSummary } from "./read.js";
