import { anyOf } from "./spans.js";

/** English street types that mean little else after a house number and a name. */
export const STREET_TYPES: string =
  anyOf(`street st str avenue ave road rd boulevard blvd lane ln terrace
  crescent parkway pkwy highway hwy turnpike plaza mews esplanade`);

export const LOOSE_STREET_TYPES: string =
  anyOf(`Drive Dr Way Court Ct Place Pl Square Sq Close Circle Loop
  Row Walk Grove Gardens Park Hill Hills Heights View Trail Quay Wharf Parade Alley Crossing Ridge
  Broadway`);

/** Types that come before the name, as in Romance and Slavic languages. */
export const LEADING_STREET_TYPES: string =
  anyOf(String.raw`[Rr]ua [Rr]ue [Aa]venida Avda\.? Av\. Avenue
  Alameda Travessa Praça Estrada Largo [Cc]alle C/ Carrera Carrer Paseo Plaza Camino Via Viale Vicolo
  Corso Piazza Strada Str\. [Uu]l\. [Uu]lica [Aa]l\. Aleja [Tt]rg Jalan Jl\.`);

/** Types that end the name's last word, as in Germanic languages and Finnish. */
export const COMPOUND_STREET_TYPES: string =
  anyOf(String.raw`stra(?:ss|ß)e str\. gasse weg platz allee damm
  ufer straat laan gracht plein kade gatan vägen gränd torget gade vej stræde veien vegen gata vegur
  braut stræti katu ntie kuja`);

/** Types that stand between the name and the number. */
export const TRAILING_STREET_TYPES: string =
  anyOf(String.raw`Stra(?:ss|ß)e Str\. Gasse Weg Platz Allee Damm
  gate gata vei vej väg utca u\. út útja tér körút krt\. ulica cesta tee Caddesi Cad\. Sokak Sok\.`);

export const PARTICLES: string = anyOf(
  "de del della dei delle di da das do dos du des la las le los van von der den am an",
);
