/** @file Real nginx on deploy/nginx.conf, with nothing changed but addresses and paths. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { atEnd, launch, newFolder, until } from "./lifetime.js";

const CONFIG = new URL("../../../deploy/nginx.conf", import.meta.url);
const TEMPORARY = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

/**
 * {host, port, address, url} that stays free while nothing listens there. The port is held on
 * 127.0.0.1, where the other tests ask for theirs, and used on 127.0.0.2.
 */
export async function reserveAddress(t) {
    const holder = net.createServer().listen(0, "127.0.0.1");
    atEnd(t, () => holder.close());
    await once(holder, "listening");
    const [host, { port }] = ["127.0.0.2", holder.address()];
    return { host, port, address: `${host}:${port}`, url: `http://${host}:${port}` };
}

function adapted(replacements) {
    const unseen = new Set(Object.keys(replacements));
    const local = /127\.0\.0\.1:\d+|\/(run|var)\/[\w./]+|^http \{/gm;
    const text = readFileSync(CONFIG, "utf8").replace(local, (found) => {
        assert(found in replacements, `nginx.conf has ${found}, which is not the test's to use`);
        unseen.delete(found);
        return replacements[found];
    });
    assert.deepEqual([...unseen], [], "nginx.conf lacks these");
    return text;
}

/** Starts nginx before two reserved addresses. Returns its own, {http, grpc}, and log(). */
export async function startNginx(t, [first, second]) {
    const [http, grpc] = [await reserveAddress(t), await reserveAddress(t)];
    const folder = newFolder();
    const config = adapted({
        "127.0.0.1:4041": http.address,
        "127.0.0.1:4042": grpc.address,
        "127.0.0.1:4051": first.address,
        "127.0.0.1:4052": second.address,
        "/run/nginx.pid": "nginx.pid",
        "/var/log/nginx/error.log": "error.log",
        "http {": `http { ${TEMPORARY.map((name) => `${name}_temp_path ${name};`).join(" ")}`,
    });
    writeFileSync(join(folder, "nginx.conf"), config);

    /* As one process it keeps its user, and leaves no worker behind if it is killed. */
    const alone = "daemon off; master_process off;";
    const nginx = launch("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", alone], {
        env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` },
        stdio: ["ignore", "ignore", "inherit"],
    });
    atEnd(t, () => {
        nginx.kill("SIGKILL");
        return nginx.ended;
    });
    /* It writes this file once it listens. */
    await until(() => {
        assert.equal(nginx.exitCode, null, "nginx has not started");
        return existsSync(join(folder, "nginx.pid"));
    }, "nginx");
    return { http, grpc, log: () => readFileSync(join(folder, "error.log"), "utf8") };
}
