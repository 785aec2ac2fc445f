// What the viewer's routes refuse, and what they leave alone.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { RealServer } from "./real_server.js";
import { soon } from "./user.js";

const PATH = JSON.stringify({ map: "keep", start: { x: 3, y: 36 }, goal: { x: 44, y: 9 } });

/**
 * A GET, or with a body a POST.
 * @param {RealServer} server @param {string} path @param {string} [body] @param {Record<string, string>} [headers]
 */
async function send(server, path, body, headers) {
  const method = body === undefined ? "GET" : "POST";
  const sent = request(`http://${server.http}${path}`, {
    method,
    headers: { "Content-Type": "text/plain", ...headers },
  });
  const [response] = await once(sent.end(body), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

test("other hosts and origins are refused", async (t) => {
  const server = await RealServer.for(t);
  const port = server.http.split(":")[1];
  /** @type {[Record<string, string>, number][]} */
  const cases = [
    [{}, 200],
    [{ Origin: `http://${server.http}` }, 200],
    [{ Host: "localhost:1234", Origin: "http://localhost:1234" }, 200],
    [{ Host: `[::1]:${port}` }, 200],
    [{ Host: `other.example:${port}` }, 403],
    [{ Host: `127.0.0.1.other.example:${port}` }, 403],
    [{ Host: `192.0.2.1:${port}` }, 403],
    [{ Origin: "http://other.example" }, 403],
    [{ Origin: "http://127.0.0.1:1" }, 403],
    [{ Origin: "null" }, 403],
  ];
  for (const [headers, status] of cases) {
    assert.equal(
      (await send(server, "/", undefined, headers)).status,
      status,
      JSON.stringify(headers),
    );
    assert.equal(
      (await send(server, "/viewer/path", PATH, headers)).status,
      status,
      JSON.stringify(headers),
    );
  }
  assert.match((await send(server, "/")).headers["content-security-policy"], /^default-src 'none'/);
});

test("every call needs the admin token", async (t) => {
  const server = await RealServer.for(t, { adminToken: "sesame" });
  for (const call of "maps view tile node instances instance path route reach flee surround sight flow".split(
    " ",
  )) {
    assert.equal((await send(server, `/viewer/${call}`, PATH)).status, 401, call);
  }
  assert.equal(
    (await send(server, "/viewer/path", PATH, { Authorization: "Bearer sesame" })).status,
    200,
  );
});

test("bad requests and those past a limit get the API's reasons", async (t) => {
  const server = await RealServer.for(t, {
    flags: ["--max-patches", "1", "--max-reply-bytes", "8192"],
  });
  const wall = (/** @type {string} */ id) => ({ id, min: { x: 0, y: 0 } });
  /** @type {[string, string, number, RegExp][]} */
  const cases = [
    ["path", "{", 400, /not a FindPathRequest/],
    ["path", '{"map":"keep"}', 400, /start is missing/],
    ["path", '{"map":"moon"}', 404, /no map named/],
    ["view", '{"map":"keep","instance":"gone"}', 404, /no instance named/],
    ["path", `${PATH}\n[{"id":"a","feature":"gate"}]`, 400, /feature/],
    ["path", `${PATH}\n${JSON.stringify([wall("a"), wall("b")])}`, 429, /--max-patches/],
    ["view", '{"map":"castle"}', 429, /--max-reply-bytes/],
    ["tile", '{"map":"keep"}', 400, /multiple of 512/],
    [
      "tile",
      '{"map":"keep","window":{"min":{"x":-2147483648},"max":{"x":2147483647}}}',
      400,
      /multiple of 512/,
    ],
    ["node", '{"map":"roads","start":{"place":"moon"}}', 404, /0 nodes have/],
  ];
  for (const [call, body, status, reason] of cases) {
    const reply = await send(server, `/viewer/${call}`, body);
    assert.match(reply.text, reason);
    assert.equal(reply.status, status, body);
  }
});

test("looking at an instance does not keep it from expiring", async (t) => {
  const server = await RealServer.for(t);
  const raid = { map: "keep", instance: "raid" };
  server.call("InstanceService/SetInstance", { ...raid, revision: 1, idle_seconds: 2 });
  const look = async () => (await send(server, "/viewer/instance", JSON.stringify(raid))).status;
  assert.equal(await look(), 200);
  await soon(async () => assert.equal(await look(), 404));
});
