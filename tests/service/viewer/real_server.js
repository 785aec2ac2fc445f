// The real program, serving a copy of the demo maps on loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const TEST_DATA = process.env.JERBOA_TEST_DATA ?? join(ROOT, "../shared/data");

export class RealServer {
  folder = mkdtempSync(join(tmpdir(), "jerboa-viewer-"));
  http = "127.0.0.1:0";
  grpc = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;

  /**
   * Starts a server that ends with the test.
   * @param {import("node:test").TestContext} test
   * @param {{flags?: string[], adminToken?: string}} options
   */
  static async for(test, { flags = [], adminToken } = {}) {
    const server = new RealServer();
    test.after(() => server.stop().then(() => rmSync(server.folder, { recursive: true })));
    cpSync(join(ROOT, "demo"), server.folder, { recursive: true });
    if (adminToken) server.write(".token", adminToken);
    await server.start(
      adminToken ? [...flags, "--admin-token-file", join(server.folder, ".token")] : flags,
    );
    return server;
  }

  /** A second start takes the same HTTP port. @param {string[]} flags */
  async start(flags = []) {
    const where = ["--maps", this.folder, "--listen", "127.0.0.1:0", "--http", this.http];
    const program = process.env.JERBOA ?? join(ROOT, "build/jerboa");
    const child = spawn(program, ["serve", ...where, "--workers", "2", ...flags], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.#process = child;
    for await (const line of createInterface(child.stdout)) {
      const [port, , address] = line.split(" ");
      if (port === "http") this.http = address;
      if (port !== "listening") continue;
      this.grpc = address;
      return;
    }
    throw new Error("the server did not start");
  }

  /** @param {NodeJS.Signals} signal */
  signal(signal) {
    this.#process?.kill(signal);
  }

  async stop() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  /** Replaces a file of the maps folder in one step. @param {string} name @param {string} content */
  write(name, content) {
    writeFileSync(join(this.folder, ".new"), content);
    renameSync(join(this.folder, ".new"), join(this.folder, name));
  }

  /** A call as a game would make it. @param {string} method @param {object} request */
  call(method, request = {}) {
    const flags = ["-plaintext", "-emit-defaults", "-d", JSON.stringify(request)];
    return JSON.parse(
      execFileSync("grpcurl", [...flags, this.grpc, `jerboa.v1.${method}`], { encoding: "utf8" }),
    );
  }
}

/** A grid in the Moving AI format. @param {string[]} rows */
export function gridFile(rows) {
  return `type octile\nheight ${rows.length}\nwidth ${rows[0].length}\nmap\n${rows.join("\n")}\n`;
}
