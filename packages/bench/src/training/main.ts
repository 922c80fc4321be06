import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { render } from "../table.js";
import { searchOver } from "./search.js";
import { readTenants } from "./tenants.js";
import { train } from "./train.js";
import { validationTable } from "./validation.js";

const DATA = fileURLToPath(new URL("../../training", import.meta.url));
const WEIGHTS = new URL("../../../text/src/updates/weights.json", import.meta.url);

const tenants = await readTenants(DATA);
const search = await searchOver(tenants);
const trained = train(tenants, search);
await writeFile(WEIGHTS, `${JSON.stringify(trained.weights)}\n`);
console.log(render(validationTable(trained, search)));
