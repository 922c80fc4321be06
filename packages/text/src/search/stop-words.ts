/** English words that carry grammar and no subject, with the pieces that apostrophes leave. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those some any each such
   i me my myself we us our ours you your yours he him his she her hers it its they them their theirs
   am is are was were be been being do does did doing have has had having
   will would shall should can could might must
   what which who whom whose when where why how
   and or but if then than so as because while nor
   of to in on at by for with from into about
   there here also just very too
   s t d ll m re ve don doesn didn isn aren wasn weren`.split(/\s+/),
);
