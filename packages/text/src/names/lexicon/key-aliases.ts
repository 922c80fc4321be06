/** Keys are stored, so a change here needs the stored entities keyed again. */
export const KEY_ALIASES: ReadonlyMap<string, string> = new Map([
  ["amazonwebservices", "aws"],
  ["googlecloud", "gcp"],
  ["googlecloudplatform", "gcp"],
  ["k8s", "kubernetes"],
  ["mongo", "mongodb"],
  ["postgres", "postgresql"],
  ["visualstudiocode", "vscode"],
]);
