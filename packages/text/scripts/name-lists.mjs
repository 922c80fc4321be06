// Writes dist/name-lists.json from the word lists of compromise and Faker. Loading the libraries
// themselves would cost every hub half a second and 60 MB.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { allLocales } from "@faker-js/faker";
import nlp from "compromise/two";

const tagged = Object.entries(nlp.model().one.lexicon);
const locales = Object.values(allLocales);

const withTag = (...tags) =>
  tagged.filter(([, all]) => tags.includes([all].flat()[0])).map(([word]) => word);
const ofPeople = (field) =>
  locales.flatMap(({ person }) => Object.values(person?.[field] ?? {}).flat());

/** As `lexicon.ts` looks them up. It reads only scripts that have capitals. */
function keys(words) {
  const folded = words.map((word) => word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, ""));
  return [...new Set(folded)].filter((word) => /^[ 'a-z\u00df-\u04ff-]{2,}$/.test(word));
}

const NAME_TAGS = ["MaleName", "FemaleName", "FirstName", "LastName", "Person"];
const PLACE_TAGS = ["City", "Country", "Region", "Place"];
const properNouns = new Set(withTag(...NAME_TAGS, ...PLACE_TAGS, "Organization"));
const { country, state } = allLocales.en.location;

const lists = {
  common: keys(withTag("MaleName", "FemaleName", "FirstName")),
  given: keys([...ofPeople("first_name"), ...withTag("Person")]),
  family: keys([...ofPeople("last_name"), ...withTag("LastName")]),
  place: keys([...withTag(...PLACE_TAGS), ...country, ...state]),
  product: keys(withTag("Organization", "SportsTeam")),
  role: keys(withTag("Actor")),
  ordinary: keys(
    tagged.map(([word]) => word).filter((word) => /^\S+$/.test(word) && !properNouns.has(word)),
  ),
};

const licences = ["compromise", "@faker-js/faker"].map(
  (name) => `${name}\n\n${readFileSync(new URL("../LICENSE", import.meta.resolve(name)), "utf8")}`,
);

mkdirSync("dist", { recursive: true });
writeFileSync("dist/name-lists.json", JSON.stringify(lists));
writeFileSync("dist/name-lists.LICENSE", licences.join("\n\n"));
