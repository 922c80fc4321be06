import { anyOf } from "../words/lists.js";

/** English street types that mean little else after a house number and a name. */
export const STREET_TYPES: string =
  anyOf(`street st str avenue ave road rd boulevard blvd lane ln terrace
  crescent parkway pkwy highway hwy turnpike plaza mews esplanade expressway freeway motorway causeway promenade
  marg chowk nagar`);

export const LOOSE_STREET_TYPES: string =
  anyOf(`Drive Dr Way Court Ct Place Pl Square Sq Close Circle Loop
  Row Walk Grove Gardens Park Hill Hills Heights View Trail Quay Wharf Parade Alley Crossing Ridge
  Broadway Brook Bypass Canyon Chase Circus Common Corners? Cove Creek Crest Cross Dale End Estates? Falls
  Ferry Fields? Forest Garden Gate Glen Green Harbou?r Haven Hollow Island Isle Junction Knoll Lakes? Landing Lodge
  Manor Meadows? Mills? Mount Mountains? Orchard Oval Passage Pike Pines Plains Point Prairie Ranch Rapids Rise Roads
  Shores? Springs? Spur Summit Vale Valley Village Vista Wood Yard`);

/** Types that come before the name, as in Romance and Slavic languages. */
export const LEADING_STREET_TYPES: string =
  anyOf(String.raw`[Rr]ua [Rr]ue [Aa]venida Avda\.? Av\. Avenue
  Alameda Travessa Praça Estrada Largo [Cc]alle C/ Carrera Carrer Paseo Plaza Camino Via Viale Vicolo
  Corso Piazza Strada Str\. [Uu]l\. [Uu]lica [Aa]l\. Aleja [Tt]rg Jalan Jl\. Gang Gg\. [Pp]l\. [Pp]lac aleja [Oo]s\. Rúa R\. Av
  Rodovia Viela Beco Ladeira Praceta Calzada Callejón Ronda Pasaje Glorieta Rambla Cuesta Cañada Urbanización Privada
  Circuito Boulevard Blvd\. Borgo Contrada Piazzale Piazzetta Rotonda Bulevardul Aleea Calea Drumul Intrarea
  [Ss]oseaua Cesta [Nn]ám\. [Nn]áměstí Chemin Impasse Quai Allée [Уу]л\. [Уу]лица [Пп]роспект`);

/** Types that end the name's last word, as in Germanic languages and Finnish. */
export const COMPOUND_STREET_TYPES: string =
  anyOf(String.raw`stra(?:ss|ß)e str\. gasse weg platz allee damm
  ufer straat laan gracht plein kade gatan vägen gränd torget gade vej stræde veien vegen gata vegur
  braut stræti katu ntie kuja polku boulevard ring pfad steig steeg dreef baan singel dijk pad hof
  stigen stien plassen bakken vænget allé`);

/** Types that stand between the name and the number. */
export const TRAILING_STREET_TYPES: string =
  anyOf(String.raw`Stra(?:ss|ß)e Str\. Gasse Weg Platz Allee Damm
  gate gata vei vej väg utca u\. út útja tér körút krt\. ulica cesta tee Caddesi Cad\. Sokak Sok\. Ring Ufer Allé Alle Vej
  Gade Plads Boulevard trg put nasip pot utcája körútja köz sor rakpart tänav iela gatvė Bulvarı Mahallesi`);

export const PARTICLES: string = anyOf(
  "de del della dei delle di da das do dos du des la las le los van von der den am an",
);
