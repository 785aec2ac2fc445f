// What the page shows is what the server answered, to the question that the page shows.

import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gridFile, RealServer, TEST_DATA } from "./real_server.js";
import { launchBrowser, soon, User } from "./user.js";

const browser = await launchBrowser();
after(() => browser.close());

const EXPANDED = "fillRect rgba(47, 125, 225";
const ARROW = "fill rgba(32, 37, 46";
const QUERIES = [
  "#map=keep&start=3,36&goal=44,9",
  "#map=keep&start=36,37&goal=36,27&wall=35,31~37,31",
  "#map=keep&start=30,37&goal=45,37&avoid=38,37~2",
  "#map=vale&start=2,55&goal=45,5",
  "#map=castle&start=4,0,22&goal=14,5,3.5",
  "#map=castle&start=17,0,15&goal=24,0,15",
  "#map=castle&start=17,0,15&goal=24,0,15&shut=gate",
  "#map=roads&start=harbour&goal=keep",
  "#map=guildhall&start=Reception&goal=Tavern&shut=reception-door",
  "#map=guildhall&start=Reception&goal=Tavern",
];

for (const index of ["off", "eager"]) {
  test(`with the index ${index}, each solver draws as many nodes as it says`, async (t) => {
    const server = await RealServer.for(t, { flags: ["--index", index] });
    const user = await User.at(t, browser, server, "");
    let searches = 0;
    for (const hash of QUERIES) {
      await user.goes(hash);
      await user.sees(".pane:not(.old) .outcome", /^(Found|Unreachable)/);
      const solvers = await user.page
        .getByLabel("Solver", { exact: true })
        .locator("option")
        .allTextContents();
      for (const solver of solvers) {
        await user.goes(`${hash}&solver=${solver}`);
        await soon(async () => {
          assert.equal(await user.page.getByLabel("Solver", { exact: true }).inputValue(), solver);
          const header = await user.page.locator(".pane:not(.old) header").first().innerText();
          if (/Refused/.test(header)) return;
          const said = Number(/expanded\s+([\d,]+)/.exec(header)?.[1].replace(",", ""));
          assert.equal(await user.counts(EXPANDED), said, `${solver} on ${hash}`);
          searches += Number(said > 1);
        });
      }
    }
    assert(searches > 30);
  });
}

test("the page says why little is drawn, and why the fastest solver did not answer", async (t) => {
  const server = await RealServer.for(t, { flags: ["--index", "eager"] });
  const user = await User.at(t, browser, server, `${QUERIES[0]}&solver=hpa`);
  await user.sees(".note", /^The index looks the way up/);
  await user.goes("#map=keep&start=3,36&goal=36,27&wall=35,31~37,31");
  await user.sees(".note", /^Note: .*patches/);
});

test("an answer to an earlier question is marked as old", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, QUERIES[0]);
  await user.sees(".outcome.good", /^Found$/);
  server.signal("SIGSTOP");
  await user.types("Goal", "5, 36");
  await user.sees(".old .outcome:not(.good)", /last answer/);
  server.signal("SIGCONT");
  await user.sees(".pane:not(.old) .cost b", /^2$/);
  await user.types("Goal", "the moon");
  await user.sees(".outcome.bad", /^Refused: "the moon" is no point/);
  await user.sees(".figures", /^$/);
});

test("a flow field has arrows at any zoom, and one-way links have heads", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=vale&overlay=flow&start=2,2&goal=80,50");
  for (const span of [20, 100, 400]) {
    await user.goes(`#map=vale&overlay=flow&start=2,2&goal=80,50&view=48,30,${span}`);
    await soon(async () => assert((await user.counts(ARROW)) > 30));
  }
  for (const [map, heads] of Object.entries({ roads: 1, castle: 1 })) {
    await user.goes(`#map=${map}`);
    await soon(async () => assert.equal(await user.counts("fill #7a6ff0"), heads));
  }
});

test("ground that is too tight is no wall", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=keep&profile=ogre&tool=doors&view=26,14,20");
  await user.sees("#legend", /too tight/);
  await user.clicks(26.5, 14.5);
  await user.sees("#doors", /^wall 26,14/);
  await user.sees("#pointer", /too tight/);
});

test("neither a notice, a door that does not fit, nor the open map's name upsets the page", async (t) => {
  const server = await RealServer.for(t);
  server.write("hall.map", gridFile([".........", "........."]));
  const user = await User.at(
    t,
    browser,
    server,
    "#map=hall&start=0,0&goal=3,0&wall=8,0~8,1&wall=1,0",
  );
  await user.sees(".cost b", /^4\.414$/);
  const before = await user.page.locator("canvas").first().boundingBox();
  await user.presses("hall grid");
  server.write("hall.map", gridFile([".....", "....."]));
  await user.sees("#notices", /does not fit/);
  await user.sees("#doors", /wall 8,0 to 8,1 .*patch/);
  await user.sees(".pane:not(.old) .cost b", /^4\.414$/);
  assert.deepEqual(await user.page.locator("canvas").first().boundingBox(), before);
});

test("a lift that is shut on one floor is opened on another, and goes by its name", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=guildhall&view=15,-9,24&tool=doors");
  await user.sees(".outcome", /place the start/);
  await user.clicks(28.5, -12.5);
  await user.sees("#doors", /^Lift shut/);
  await user.page.getByLabel("Floor").selectOption({ label: "Upper" });
  await user.clicks(28.5, -12.5);
  await soon(async () => assert.equal(await user.page.locator("#doors li").count(), 0));
});

test("typed ends stay as typed, and the view turns to the first leg", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=guildhall&view=500,500,24");
  await user.types("Start", "great ATLAS");
  await user.types("Goal", "4, 2, 0");
  await user.sees("#legs [aria-current=true]", /^Upper/);
  await user.sees("#legs li:last-child", /^Ground/);
  await user.sees("#floor :checked", /^Upper/);
  await user.seesDrawn("fillText S");
  assert.equal(await user.page.getByLabel("Start", { exact: true }).inputValue(), "great ATLAS");
  await user.types("Goal", "Tavren");
  await user.sees(".outcome", /^Refused: .*Tavern/);
});

test("on real venues, routes by name are FindRoute's", {
  skip: !existsSync(TEST_DATA) && "no test data",
}, async (t) => {
  const server = await RealServer.for(t);
  await server.stop();
  cpSync(
    join(TEST_DATA, "indoor/mappedin-office-mvf3/office-demo_mvf-v3.zip"),
    join(server.folder, "office.zip"),
  );
  cpSync(join(TEST_DATA, "indoor/spbstu-imdf"), join(server.folder, "university"), {
    recursive: true,
  });
  await server.start();
  const user = await User.at(t, browser, server, "");
  for (const [map, start, goal] of [
    ["office", "Kitchen", "Fir Meeting Room"],
    ["university", "Study Library", "Classroom 206"],
  ]) {
    const route = server.call("PathService/FindRoute", {
      map,
      start: { place: start },
      goal: { place: goal },
    });
    assert.equal(route.outcome, "OUTCOME_FOUND");
    await user.goes(`#${new URLSearchParams({ map, start, goal })}`);
    await user.sees(".cost b", new RegExp(`^${Number(route.cost.toFixed(1))}$`));
    assert.equal(await user.page.locator("#legs li").count(), route.legs.length);
    assert.equal(await user.page.getByLabel("Floor").inputValue(), route.legs[0].floor);
  }
  await user.sees("#floor :checked", /^\S.*: \S/);
});
