import { anyOf } from "../words/lists.js";

const RECORD = anyOf(`id ids order invoice ticket case trace span request transaction job run build
  commit offset sequence serial tracking reference ref part sku isbn imei account licen[cs]e
  timestamp epoch version release error code po parcel shipment receipt policy
  claim booking confirmation issue pr incident sn ean upc vat patent doi issn`);

const ID_LABEL = new RegExp(
  String.raw`(?:(?<![a-z])${RECORD}(?:[ _](?:number|no\.?))?(?: is| was)?|订单号?|单号|编号|流水号)["']? ?[:=#是为]? ?["'#]?$`,
  "i",
);

/** True when the words before a number say that it identifies a record, not a person. */
export function isLabelledAsAnId(before: string): boolean {
  return ID_LABEL.test(before) || /[a-z]Id["']? ?[:=] ?["']?$/.test(before);
}
