import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gridFile, RealServer } from "./real_server.js";
import { launchBrowser, soon, User } from "./user.js";

const browser = await launchBrowser();
after(() => browser.close());

// Two rooms, joined at (4, 1) and (4, 5).
const ROOMS = ["....@....", ".........", "....@....", "....@....", "....@....", "........."];
const ROOMS_VIEW = "#map=rooms&view=4.5,3,8";
const ACROSS = `${ROOMS_VIEW}&start=1,1&goal=7,1`;
// By the far gap: three steps down, one of them straight, and the same back.
const DETOUR = /^11\.657$/;

/** @param {import("node:test").TestContext} t @param {string} hash @param {string[]} flags */
async function atRooms(t, hash, flags = []) {
  const server = await RealServer.for(t, { flags });
  server.write("rooms.map", gridFile(ROOMS));
  const user = await User.at(t, browser, server, hash);
  await user.sees("#maps", /rooms\s+grid 9×6/);
  await user.sees(".outcome", /Click|Found/);
  return { server, user };
}

test("two clicks give a path, and the address gives it to someone else", async (t) => {
  const { server, user } = await atRooms(t, ROOMS_VIEW);
  for (const map of server.call("AdminService/ListMaps").maps) {
    const version = map.map_version ?? map.mapVersion; // Releases of grpcurl differ.
    await user.sees("#maps", new RegExp(`${map.name}\\s.* \\d[\\d.]* [kM]?B.*\\s+${version}`));
  }
  await user.clicks(1.5, 1.5);
  await user.clicks(7.5, 1.5);
  await user.sees(".outcome", /^Found$/);
  await user.sees(".cost b", /^6$/);
  await user.sees(".time b", /\d [nµm]s$/);
  assert.deepEqual(await user.colourAt(3.3, 1.5), [242, 96, 12]);

  await user.drags([7.5, 1.5], [8.5, 1.5]);
  await user.sees(".cost b", /^7$/);
  await user.page.getByLabel("Shape").selectOption("cells");
  await user.sees(".points b", /^8$/);

  await user.drags([6, 4], [5, 4]);
  await soon(async () => assert.deepEqual(user.view, [5.5, 3, 8]));
  await user.page.mouse.wheel(0, -200);
  await soon(async () => assert(user.view[2] < 7));

  const friend = await User.at(t, browser, server, new URL(user.page.url()).hash);
  await friend.sees(".points b", /^8$/);
  assert.deepEqual(await friend.colourAt(4.3, 1.5), [242, 96, 12]);
});

test("two solvers side by side show what gRPC answers", async (t) => {
  const server = await RealServer.for(t, { flags: ["--index", "eager"] });
  const user = await User.at(t, browser, server, "#map=keep&start=3,36&goal=44,9&view=32,20,42");
  await user.sees(".solver b", /^index$/);
  await user.page.getByLabel("Solver", { exact: true }).selectOption("dijkstra");
  await user.page.getByLabel("Compare two solvers").check();
  await user.page.getByLabel("Profile").selectOption("rook");
  const request = { map: "keep", profile: "rook", start: { x: 3, y: 36 }, goal: { x: 44, y: 9 } };
  for (const [i, solver] of ["SOLVER_DIJKSTRA", "SOLVER_ASTAR"].entries()) {
    const { cost, expanded } = server.call("PathService/FindPath", { ...request, solver });
    await user.sees(`.pane:nth-child(${i + 1}) .cost b`, new RegExp(`^${cost}$`));
    await user.sees(
      `.pane:nth-child(${i + 1}) .expanded b`,
      new RegExp(`^${expanded.toLocaleString("en")}$`),
    );
  }
  const [red, , blue] = await user.colourAt(18.5, 38.5);
  assert(blue > red + 30, "a cell near the start is drawn as expanded");
  await user.page.getByLabel("Other solver").selectOption("jps");
  await user.sees(".pane:nth-child(2) .outcome", /^Found/);
  await user.goes("#map=vale&start=5,5&goal=9,9&solver=jps");
  await user.sees(".pane:nth-child(1) .outcome", /^Refused: .*jps/);
});

test("scratch doors and unticked patches change nothing for the game", async (t) => {
  const { server, user } = await atRooms(t, ACROSS);
  const raid = { map: "rooms", instance: "raid" };
  const gate = { id: "gate", min: { x: 4, y: 1 } };
  server.call("InstanceService/SetInstance", { ...raid, revision: 3, patches: [gate] });
  await user.page.getByLabel("Name").fill("raid");
  await user.page.locator("#instances [value=raid]").waitFor({ state: "attached" });
  await user.page.keyboard.press("Enter");
  await user.sees("#revision", /Revision 3, 1 patch\./);
  await user.sees("#patches", /gate wall 4,1/);
  await user.sees(".cost b", DETOUR);

  await user.presses("Doors");
  await user.drags([3.5, 5.5], [5.5, 5.5]);
  await user.sees(".outcome", /^Unreachable: no way leads from the start to the goal\.$/);
  await user.clicks(4.5, 0.5);
  await user.sees(".cost b", /^6\.828$/);
  await user.page.getByLabel("gate").uncheck();
  await user.sees(".cost b", /^6$/);

  const path = server.call("PathService/FindPath", {
    ...raid,
    start: { x: 1, y: 1 },
    goal: { x: 7, y: 1 },
  });
  assert.match(path.cost.toFixed(3), DETOUR);
  assert.equal(path.revision, "3");
  assert.equal(server.call("AdminService/GetStats").instances, 1);

  await user.page.getByLabel("gate").check();
  await user.clicks(4.5, 0.5);
  await user.sees(".outcome", /^Unreachable/);
  server.call("InstanceService/UpdateInstance", { ...raid, revision: 4, remove: ["gate"] });
  await user.sees(".cost b", /^6$/);
});

test("overlays tell regions and directions apart", async (t) => {
  const { user } = await atRooms(t, `${ROOMS_VIEW}&wall=4,0~4,5`);
  const sides = async () => Promise.all([user.colourAt(0.25, 1.4), user.colourAt(8.25, 1.4)]);
  const differ = () => soon(async () => assert.notDeepEqual(...(await sides())));
  const match = () => soon(async () => assert.deepEqual(...(await sides())));
  await match();
  await user.page.getByLabel("Overlay").selectOption("regions");
  await differ();
  await user.presses("Remove");
  await match();
  await user.page.getByLabel("Overlay").selectOption("flow");
  await user.types("Goal", "4, 1");
  await differ();
  const [west, east] = await sides();
  assert(west[0] < east[0], "the tail of an arrow that points east covers the spot");
});

test("a mesh, a graph and a venue can be crossed, and shut", async (t) => {
  const server = await RealServer.for(t);
  const user = await User.at(t, browser, server, "#map=castle&view=20,15,36");
  await user.sees(".outcome", /place the start/);
  await user.clicks(17, 15);
  await user.clicks(24, 15);
  await user.sees(".cost b", /^(7|6\.9\d*|7\.\d+)$/);
  await user.presses("Doors");
  await user.clicks(20.5, 15);
  await user.sees("#doors", /gate shut/);
  await user.sees(".cost b", /^\d\d\./);

  await user.goes("#map=roads&view=70,-35,120&start=harbour&goal=140,50,10&tool=doors");
  await user.sees(".solver b", /^(astar|index)$/);
  await user.clicks(120, -35);
  await user.sees(".outcome", /^Unreachable/);

  await user.goes("#map=guildhall&view=15,-9,24");
  await user.sees(".outcome", /place the start/);
  await user.clicks(4, -2);
  await user.page.getByLabel("Floor").selectOption({ label: "Upper" });
  await user.clicks(2, -9);
  await user.sees("#legs", /Ground\s.* m to West stairs\s+Upper\s.* m to the goal/);
  await user.page.getByLabel("No stairs").check();
  await user.sees("#legs", /m to Lift/);
  await user.types("Goal", "tavern");
  await user.sees("#legs", /^Ground\s.* m to the goal$/);

  await user.presses("vale");
  await user.sees("#legend", /cost 0\.5/);
});

test("a reload, a failed reload and a lost connection show by themselves", async (t) => {
  const { server, user } = await atRooms(t, ACROSS);
  await user.sees(".cost b", /^6$/);
  server.write("rooms.map", gridFile([ROOMS[0], ROOMS[0], ...ROOMS.slice(2)]));
  await user.sees("#notices", /^Reloaded/);
  await user.sees(".cost b", DETOUR);

  server.write("rooms.map", "no map at all\n");
  await user.sees("#notices", /^The reload failed, so version \w+ is still served: .*rooms/);
  await user.sees(".cost b", DETOUR);

  await server.stop();
  await user.sees("#notices", /^The connection to the server is lost/);
  server.write("rooms.map", gridFile(ROOMS));
  await server.start();
  await user.sees(".cost b", /^6$/);
  await user.sees("#notices", /^(Reloaded.*)?$/);
});

test("the page asks for the admin token, and shows names as text", async (t) => {
  const server = await RealServer.for(t, { adminToken: "sesame" });
  server.write("<b>bold & co.map", gridFile(ROOMS));
  server.write("<b>bold & co.settings.json", '{"profiles": {"<i>ogre": {"size": 2}}}');
  const user = await User.at(t, browser, server, "");
  await user.sees("#notices", /needs its admin token/);
  await user.page.getByLabel("Admin token").fill("barley");
  await user.presses("Unlock");
  await user.sees("#notices", /token is wrong/);
  await user.sees("#maps", /^$/);
  await user.page.getByLabel("Admin token").fill("sesame");
  await user.presses("Unlock");
  await user.presses("<b>bold & co");
  await user.sees("#profile", /<i>ogre/);
  await user.page.reload();
  await user.sees("#maps [aria-current=true]", /^<b>bold & co/);
});

test("the last cells of a large grid in world units are where they belong", async (t) => {
  const server = await RealServer.for(t, { flags: ["--index", "off"] });
  server.write("large.settings.json", '{"cell_size": 2, "origin": {"x": -10, "y": -10}}');
  const open = ".".repeat(2000);
  server.write("large.map", gridFile([...Array(1999).fill(open), `${open.slice(1)}@`]));
  const user = await User.at(t, browser, server, "#map=large&view=1996,1996,10&solver=astar");
  await user.sees(".outcome", /place the start/);
  await user.clicks(1992.5, 1999.5);
  await user.clicks(1998.5, 1999.5);
  await user.sees(".cost b", /^12$/);
  assert.equal(await user.page.getByLabel("Goal", { exact: true }).inputValue(), "3987, 3989");
  const [red, , blue] = await user.colourAt(1995.2, 1999.2);
  assert(blue > red + 30, "a cell of the path is drawn as expanded");
  await user.clicks(1999.5, 1999.5);
  await user.sees(".outcome", /^Goal blocked/);
});
