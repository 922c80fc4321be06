export {
  countJobs,
  recentActivity,
  type Activity,
  type JobCount,
  type TimeUnit,
} from "./overview.js";
