import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { scoreFrom } from "../../test/explanation.js";
import { moment, newScene } from "../../test/scene.js";

const ago = (days: number) => new Date(Date.now() - days * 86_400_000);

async function diary() {
  const scene = await newScene();
  const writer = await scene.agent();
  const on = (when: number | string, content: string, more: object = {}) =>
    scene.stored(writer, content, {
      occurredAt: typeof when === "number" ? ago(when) : new Date(when),
      ...more,
    });
  const answers = (query: string, more?: Partial<core.RecallInput>) =>
    scene.answers(writer, query, more);
  const marked = async (query: string, more?: Partial<core.RecallInput>) =>
    (await scene.ask(writer, query, more)).hits.map(({ memory, past }) => [memory.content, past]);
  return { ...scene, writer, on, answers, marked };
}

test("a time with no subject brings what the asker may read of that time, and nothing else", async () => {
  const { on, answers, stored, agent } = await diary();
  await on(1, "The boiler was serviced.");
  await on(4, "A courier lost two parcels.");
  await on("2023-05-03T12:00Z", "We signed the lease.");
  await on(300, "The audit is booked for 2023-05-03.");
  await stored(await agent("billing"), "Invoices went out.", { occurredAt: ago(1) });

  expect(await answers("what happened yesterday")).toEqual(["The boiler was serviced."]);
  expect(await answers("anything in the last 7 days?")).toEqual([
    "The boiler was serviced.",
    "A courier lost two parcels.",
  ]);
  expect(await answers("2023-05-03")).toEqual([
    "We signed the lease.",
    "The audit is booked for 2023-05-03.",
  ]);
  expect(await answers("what happened on 3 May")).toContain("We signed the lease.");
  expect(await answers("what happened on 9 May 2019")).toEqual([]);
});

test("'what changed' puts replacements before other news", async () => {
  const { on, answers } = await diary();
  await on(40, "Lunch is at noon.", { key: "lunch" });
  await on(5, "Lunch is at one.", { key: "lunch" });
  await on(2, "A courier lost two parcels.");
  expect(await answers("What changed in the past week?")).toEqual([
    "Lunch is at one.",
    "A courier lost two parcels.",
  ]);
});

test("what an agent did in a period is what it wrote then", async () => {
  const { on, answers, stored, agent } = await diary();
  const porter = await agent("platform", "STANDARD", "night-porter");
  await stored(porter, "Locked the yard.", { occurredAt: ago(1) });
  await stored(porter, "Oiled the gate.", { occurredAt: ago(30) });
  await on(1, "The boiler was serviced.");
  expect((await answers("What did night-porter do yesterday?"))[0]).toBe("Locked the yard.");
});

test("a day is the asker's, or with no zone the writer's", async () => {
  const { on, answers } = await diary();
  const local = (at: string) => ({ occurredAt: Object.assign(new Date(at), { utcOffset: 600 }) });
  await on(0, "The crane arrived.", local("2024-02-05T06:00+10:00"));
  await on(0, "The crane left.", local("2024-02-06T06:00+10:00"));
  const question = "what happened on 5 February 2024";
  expect(await answers(question)).toEqual(["The crane arrived."]);
  expect(await answers(question, { timeZone: "Europe/Lisbon" })).toEqual(["The crane left."]);
  expect((await answers("what did the crane do on 5 February 2024"))[0]).toBe("The crane arrived.");
  await expect(answers(question, { timeZone: "Mars/Olympus" })).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    message: expect.stringContaining("timeZone is not a time zone"),
  });
});

test("the latest of a kind, and those of a day, are found behind a hundred better matches", async () => {
  const { hub, writer, on, ask, answers } = await diary();
  const memories = Array.from({ length: 100 }, (_, n) => ({
    content: `Deploy ${n} done.`,
    occurredAt: ago(20 + n),
  }));
  await core.rememberMany(hub, writer, memories);
  const newest = "After a long wait for the vendor, the deploy of the billing exporter went out.";
  await on(3, newest);
  await on(1, "The boiler was serviced.");
  await on(-30, "A deploy is booked.");

  const { hits } = await ask(writer, "the most recent deploy");
  expect(hits.slice(0, 2).map(({ memory }) => memory.content)).toEqual([newest, "Deploy 0 done."]);
  expect(hits[0]!.score).toBeCloseTo(scoreFrom(hits[0]!.explanation));
  expect((await answers("which deploy was 3 days ago?"))[0]).toBe(newest);
});

const [PAGER, BEEPER, HORN] = [
  "We page the on-call engineer through Bellwick.",
  "Switched over to Klaxon.",
  "Hornet took over; the contract runs for two years.",
];

async function threeVendors() {
  const scene = await diary();
  const first = await scene.on(90, PAGER);
  const second = await scene.on(60, BEEPER, { supersedes: [first.id] });
  await scene.on(30, HORN, { supersedes: [second.id] });
  return scene;
}

test("a question about the past brings earlier values below the current one, marked", async () => {
  const { marked } = await threeVendors();
  expect(await marked("Who has the Hornet contract?")).toEqual([[HORN, false]]);
  expect((await marked("What did we have before Hornet?")).slice(0, 2)).toEqual([
    [HORN, false],
    [BEEPER, true],
  ]);
  expect((await marked("Who originally had the two years' contract?")).slice(0, 2)).toEqual([
    [HORN, false],
    [PAGER, true],
  ]);
  expect(await marked("What was it before?")).toEqual([
    [HORN, false],
    [BEEPER, true],
  ]);
  expect(await marked("Who had the two years' contract 45 days ago?")).toEqual([
    [HORN, false],
    [BEEPER, true],
  ]);
});

test("a question about the past prefers a fact that has changed", async () => {
  const { on, answers } = await diary();
  const { id } = await on(50, "The visitors' car park is on Mill Lane.");
  await on(9, "Guests go to the new garage.", { supersedes: [id] });
  await on(5, "The visitors' car park is free.");
  expect(await answers("What was the visitors' car park before?", { limit: 2 })).toEqual([
    "Guests go to the new garage.",
    "The visitors' car park is on Mill Lane.",
  ]);
});

test("an unsettled update goes first only for a question about the present", async () => {
  const { on, answers, marked } = await diary();
  const [old, fresh] = ["The upload limit is 25 MB.", "The upload limit is 100 MB."];
  await on(40, old);
  await on(2, fresh);
  expect((await answers("what is the upload limit"))[0]).toBe(fresh);
  expect((await answers("what was the upload limit 40 days ago"))[0]).toBe(old);
  expect(await answers("what is the upload limit", { validAt: ago(10) })).toEqual([old]);
  for (const question of ["What was it before?", "What did we allow before 100 MB?"]) {
    expect(await marked(question)).toEqual([
      [fresh, false],
      [old, true],
    ]);
  }
});

test("an earlier value that the asker may not read stays hidden", async () => {
  const { writer, on, agent, ask } = await diary();
  const { id } = await on(9, "The door code is kept by Facilities.", { scope: "AGENT" });
  await on(2, "The door code is kept by Reception.", { scope: "TEAM", supersedes: [id] });
  const question = "Who kept the door code before?";
  expect((await ask(writer, question)).hits).toHaveLength(2);
  expect((await ask(await agent(), question)).hits).toHaveLength(1);
});

test("validAt gives the version that was true then, whichever one matches", async () => {
  const { marked } = await threeVendors();
  for (const question of ["how do we page the on-call engineer", "Hornet contract"]) {
    expect(await marked(question, { validAt: ago(100) })).toEqual([]);
    expect(await marked(question, { validAt: ago(70) })).toEqual([[PAGER, true]]);
    expect(await marked(question, { validAt: ago(45) })).toEqual([[BEEPER, true]]);
    expect(await marked(question, { validAt: ago(1) })).toEqual([[HORN, false]]);
  }
});

test("validAt places a value that came late, and with asOf goes by what was known", async () => {
  const { on, answers } = await diary();
  const fee = (days: number, euros: number) =>
    on(days, `The fee is ${euros} euros.`, { key: "fee" });
  await fee(90, 10);
  await fee(30, 30);
  const asOf = await moment();
  await fee(60, 20);
  expect(await answers("the fee", { validAt: ago(45) })).toEqual(["The fee is 20 euros."]);
  expect(await answers("the fee", { validAt: ago(45), asOf })).toEqual(["The fee is 10 euros."]);
});

test("validAt ends a memory at its expiry", async () => {
  const { on, answers } = await diary();
  await on(5, "The ramp is closed.", { expiresAt: ago(-2) });
  expect(await answers("ramp", { validAt: ago(-1) })).toEqual(["The ramp is closed."]);
  expect(await answers("ramp", { validAt: ago(-3) })).toEqual([]);
});

test("asOf finds a memory by the words and the meaning that it had then, and not by today's", async () => {
  const { hub, writer, on, answers, ask, agent } = await diary();
  const then = "Physicians park their cars behind the clinic.";
  const { id } = await on(0, then);
  const asOf = await moment();
  await core.updateMemory(hub, writer, { id, content: "Invoices are due within thirty days." });

  expect(await answers("clinic", { asOf })).toEqual([then]);
  expect(await answers("where do doctors leave vehicles", { asOf })).toEqual([then]);
  expect(await answers("when are invoices due", { asOf })).toEqual([]);
  expect(await answers("clinic")).toEqual([]);
  expect((await ask(await agent("billing"), "clinic", { asOf })).hits).toEqual([]);
});

test("a viewer can't find out masked data of an earlier text by asking for it", async () => {
  const { hub, writer, on, ask, person } = await diary();
  const { id } = await on(0, "Write to quillfeather@example.org about parking.");
  const asOf = await moment();
  await core.updateMemory(hub, writer, { id, content: "Invoices are due within thirty days." });
  expect((await ask(writer, "quillfeather", { asOf })).hits).toHaveLength(1);
  expect((await ask(await person("VIEWER"), "quillfeather", { asOf })).hits).toEqual([]);
});

test("120 updates of one key take no place from the notes beside it", async () => {
  const { on, answers } = await diary();
  const notes = [
    "Alerts on queue depth go to the night shift, who may add workers.",
    "The queue is drained by hand before each maintenance window.",
  ];
  for (const note of notes) await on(0.5, note);
  for (let n = 1; n <= 120; n++)
    await on(0.4 - n / 1000, `The queue depth is ${n}.`, { key: "depth" });

  const present = ["The queue depth is 120.", ...notes].toSorted();
  for (const more of [{}, { asOf: await moment() }, { validAt: new Date() }]) {
    expect((await answers("what is the queue depth", more)).toSorted()).toEqual(present);
  }
  for (const question of ["what happened in the last 2 days", "what was the queue depth before"]) {
    expect(await answers(question)).toEqual(expect.arrayContaining(present));
  }
});
