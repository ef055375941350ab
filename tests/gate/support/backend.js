/**
 * @file Usage: node backend.js LEDGER PORT [EVERY]
 *
 * A stand-in in a process of its own, so that it can be killed. Before it answers an upload, it
 * writes its mark and digest to LEDGER. After EVERY uploads it closes a connection, with notice.
 * It prints its port, and ends with its standard input.
 */

import { createHash } from "node:crypto";
import { openSync, writeSync } from "node:fs";
import { messageOf } from "./uploads.js";
import { success, Upstream } from "./upstream.js";

const [file, port, every = Infinity] = process.argv.slice(2);
const ledger = openSync(file, "a");
const upstream = new Upstream();
let count = 0;

// On close(), Node.js 18 drops the trailers of the streams that it has promised to finish. There
// the notice is sent by hand, and the streams that it refuses are left alone.
const hasOldNode = Number.parseInt(process.versions.node, 10) < 20;
const lastStreams = new WeakMap();

function giveNotice(session) {
    if (!hasOldNode) return session?.close();
    if (lastStreams.has(session)) return;
    lastStreams.set(session, session.state.lastProcStreamID);
    session.goaway(0, lastStreams.get(session));
}

const isRefused = ({ session, id }) => hasOldNode && (!session || id > lastStreams.get(session));

upstream.reply = (request, response) => {
    upstream.requests.length = 0;
    if (response.stream && isRefused(response.stream)) return;
    const message = messageOf(request);
    const mark = message.toString("latin1").match(/mark-\d{8}/);
    writeSync(ledger, `${mark} ${createHash("sha1").update(message).digest("hex")}\n`);
    if (++count % every === 0) {
        if (response.stream) giveNotice(response.stream.session);
        else response.setHeader("connection", "close");
    }
    return success(request);
};

await upstream.listen(Number(port));
console.log(upstream.port);
process.stdin.resume().on("end", () => process.exit());
