// Whole worlds, a monster's queries, and doing without a mouse or a wide window.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gridFile, RealServer } from "./real_server.js";
import { launchBrowser, soon, User } from "./user.js";

const browser = await launchBrowser();
after(() => browser.close());

const PATH_COLOUR = [242, 96, 12];

/** A Tiled map of 4 by 4 open cells. @param {object} more @param {object[]} objects */
function tiledFile(more, objects = []) {
  const layers = [{ type: "objectgroup", name: "collision", objects }];
  const sizes = { width: 4, height: 4, tilewidth: 16, tileheight: 16 };
  return JSON.stringify({
    type: "map",
    orientation: "orthogonal",
    ...sizes,
    tilesets: [],
    layers,
    ...more,
  });
}

test("a route is made across maps by following warps, and read leg by leg", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=world/town&query=route&view=16,9,30");
  await user.seesDrawn("fillText → world/woods");
  await user.clicks(3.5, 12.5);
  await user.clicks(31.5, 9.5);
  await user.sees("#maps [aria-current=true]", /^world\/woods/);
  await user.page
    .getByLabel("Warp", { exact: true })
    .selectOption({ label: "world/tower: tower-door" });
  await user.presses("Follow");
  await user.sees("#floor :checked", /^Floor 0/);
  await user.types("To map", "world/tower");
  await user.types("Goal", "7, 2, 2");
  await user.sees(".outcome", /^Unreachable/);
  await user.types("Has", "tower-key");

  const goal = { map: "world/tower", x: 7, y: 2, z: 2 };
  const route = server.call("PathService/FindRoute", {
    map: "world/town",
    start: { x: 3, y: 12 },
    goal,
    has: ["tower-key"],
  });
  await user.sees(".cost b", new RegExp(`^${Number(route.cost.toFixed(1))}$`));
  assert.equal(await user.page.locator("#legs li").count(), route.legs.length);
  for (const [i, leg] of route.legs.entries()) {
    await user.page.locator("#legs button").nth(i).click();
    await user.sees("#maps [aria-current=true] b", new RegExp(`^${leg.map}$`));
    await user.sees(`#legs li:nth-child(${i + 1}) [aria-current=true]`, / to /);
    assert.equal(await user.page.getByLabel("Floor").inputValue(), leg.floor);
  }
  await user.seesDrawn("fillText G");
  await user.types("Shut", "ladder");
  await user.sees(".outcome", /^Unreachable/);
});

test("hexagons lie in their rows, and walls between cells are drawn", async (t) => {
  const server = await RealServer.for(t);
  server.write(
    "hex.tmj",
    tiledFile({
      orientation: "hexagonal",
      staggeraxis: "y",
      staggerindex: "odd",
      hexsidelength: 8,
    }),
  );
  const fence = {
    id: 1,
    x: 32,
    y: 0,
    polyline: [
      { x: 0, y: 0 },
      { x: 0, y: 48 },
    ],
  };
  server.write("fence.tmj", tiledFile({}, [fence]));
  const user = await User.at(t, browser, server, "#map=hex&view=2,2,5");
  await user.sees(".outcome", /place the start/);
  await user.clicks(1.2, 1.3);
  await user.clicks(3.2, 0.4);
  await user.sees(".cost b", /^3$/);
  await soon(async () => assert.match(user.page.url(), /start=0,\+1&goal=3,\+0/));

  await user.goes("#map=fence&view=2,2,5");
  await user.sees("#legend", /wall/);
  await soon(async () => assert.deepEqual(await user.colourAt(2, 1.5), [32, 37, 46]));
  assert((await user.colourAt(2, 3.5))[0] > 200, "the gap is open");
});

test("a monster's queries show what the API answers", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=keep&query=reach&start=36,37&view=36,34,20");
  const reach = server.call("PathService/Reach", {
    map: "keep",
    start: { x: 36, y: 37 },
    max_cost: 6,
  });
  await user.sees(".places b", new RegExp(`^${reach.costs.length}$`));
  assert.equal(await user.counts("fillRect #"), reach.costs.length);

  await user.page.getByLabel("Query").selectOption("flee");
  await user.clicks(33.5, 37.5);
  await user.presses("Threats");
  await user.clicks(40.5, 38.5);
  const threats = [
    { x: 33, y: 37 },
    { x: 40, y: 38 },
  ];
  const flight = server.call("PathService/Flee", {
    map: "keep",
    start: { x: 36, y: 37 },
    threats,
    distance: 6,
  });
  await user.sees(".pane:not(.old) .cost b", new RegExp(`^${Number(flight.cost.toFixed(3))}$`));
  assert.equal(await user.counts("fillText !"), 2);

  await user.page.getByLabel("Query").selectOption("surround");
  await user.types("Range", "1.5");
  await user.sees(".outcome", /^2 of 2 in range$/);

  await user.goes("#map=keep&start=30,37&goal=42,37&tool=avoid&view=36,34,20");
  await user.sees(".cost b", /^12$/);
  await user.drags([36.5, 37.5], [37.7, 37.5]);
  await user.sees(".cost b", /^13\.657$/);
  await user.clicks(36.5, 37.5);
  await user.sees(".cost b", /^12$/);
});

test("on a mesh, a crate hides what is behind it and is walked round", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(
    t,
    browser,
    server,
    "#map=castle&query=sight&start=4,0.6,22&goal=12,0.6,22&tool=doors&view=8,22,16",
  );
  await user.sees(".outcome", /^In sight$/);
  await user.clicks(8, 22);
  await user.sees(".outcome", /^Hidden$/);
  await user.page.getByLabel("Query").selectOption("path");
  await user.sees(".cost b", /^8\.[1-9]/);
  assert.notDeepEqual(await user.colourAt(8, 22), PATH_COLOUR);
});

test("a long list is cut, searched, and one stop for Tab", async (t) => {
  const server = await RealServer.for(t);
  await server.stop();
  for (let i = 0; i < 1184; i++) server.write(`zone${i}.map`, gridFile([".."]));
  await server.start();
  const user = await User.at(t, browser, server, "#map=zone999");
  await user.sees("#unlisted", /^1,092 more/);
  await user.tabsTo("#maps [aria-current=true]", "Tab");
  assert.equal(await user.page.locator("#maps :focus").count(), 0);
  await user.types("Find a map", "zone11");
  await user.sees("#maps [aria-current=true] b", /^zone11$/);
});

for (const width of [390, 768, 1280]) {
  test(`at ${width} pixels, the jobs are done by keys alone, and nothing is covered`, async (t) => {
    const server = await RealServer.for(t);
    server.write(
      "keep.settings.json",
      '{"links": [{"id": "lost", "from": {"x": 0, "y": 0}, "to_map": "moon", "to": {"x": 0, "y": 0}}]}',
    );
    const user = await User.at(t, browser, server, "#map=keep&view=36.5,37.5,16", width);
    await user.sees("#maps [aria-current=true]", /1 warning/);
    await user.sees(".outcome", /place the start/);
    await user.tabsTo("canvas", "Enter", ...Array(10).fill("Shift+ArrowUp"), "Enter");
    await user.sees(".cost b", /^10$/);
    await user.tabsTo("#doors-tool", "Enter");
    await user.tabsTo(
      "canvas",
      ...Array(4).fill("Shift+ArrowDown"),
      "Shift+ArrowLeft",
      " ",
      "Shift+ArrowRight",
      "Shift+ArrowRight",
      "Enter",
    );
    await user.sees("#doors", /^wall 35,31 to 37,31/);
    await user.sees(".cost b", /^76\.87$/);
    await user.tabsTo("#warning-box summary", "Enter");
    await user.sees("#warnings", /moon/);

    const { canvas, overflow, covered } = await user.page.evaluate(() => ({
      canvas: document.querySelector("canvas")?.clientWidth ?? 0,
      overflow: document.documentElement.scrollWidth - innerWidth,
      covered: [...document.querySelectorAll("button, input, select, summary")]
        .filter((control) => {
          if (!control.checkVisibility()) return false;
          control.scrollIntoView({ block: "center", inline: "center" });
          const { x, y, width, height } = control.getBoundingClientRect();
          return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })
        .map((control) => control.outerHTML),
    }));
    assert.deepEqual({ overflow, covered }, { overflow: 0, covered: [] });
    assert(canvas > width * 0.6);

    await user.tabsTo("#doors button", "Enter");
    await user.sees(".cost b", /^10$/);
    assert.equal(await user.page.locator("#shut:focus").count(), 1);
    await user.tabsTo("#maps button", "ArrowUp", "Enter");
    await user.sees("#maps [aria-current=true]:focus", /^guildhall/);
    for (const [end, name] of [
      ["#start", "Reception"],
      ["#goal", "Library"],
    ])
      await user.tabsTo(end, ...name, "Enter");
    await user.tabsTo("#legs li:last-child button", "Enter");
    await user.sees("#legs [aria-current=true]:focus", /^Upper/);
  });
}
