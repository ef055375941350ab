/** @file A stand-in for a backend, on Node's http and http2, that records what it is sent. */

import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import tls from "node:tls";
import { bytesOf } from "./client.js";
import { atEnd, until } from "./lifetime.js";

/** What a backend says to an upload that it has stored. */
export function success({ headers }) {
    const type = headers["content-type"] ?? "";
    if (/^application\/grpc($|\+)/.test(type))
        return {
            headers: { "content-type": "application/grpc" },
            body: Buffer.alloc(5),
            trailers: { "grpc-status": "0" },
        };
    if (type.startsWith("application/json"))
        return { headers: { "content-type": type }, body: "{}" };
    return { headers: type.includes("proto") ? { "content-type": type } : {} };
}

/** With neither body nor trailers, HTTP/2 ends the stream with the head. */
function answer(response, { status = 200, headers = {}, body, trailers }) {
    response.statusCode = status;
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (response.stream && !body && !trailers) {
        if (!response.stream.destroyed)
            response.stream.respond({ ":status": status, ...headers }, { endStream: true });
    } else if (trailers) {
        response.write(body ?? "");
        response.addTrailers(trailers);
        response.end();
    } else {
        response.end(body);
    }
}

export class Upstream {
    /** Each that came whole: {method, path, version, headers, body, trailers, socket}. */
    requests = [];
    /** How many have begun, whole or not. */
    begun = 0;
    /** How many connections it has accepted, and those that are open. */
    accepted = 0;
    sockets = new Set();
    /**
     * A test may replace this. It gets a whole request, and gives or promises {status, headers,
     * body, trailers}; or nothing, to use Node's response, its second argument, by itself.
     */
    reply = success;
    /** If set, it gets Node's request and response as soon as the head has come, and does all. */
    handle = null;

    /**
     * `tls` are the options of tls.createServer(), `versions` those of HTTP that it speaks, and
     * `settings` HTTP/2's. `takeHttp2` is handed the sockets that speak HTTP/2, to serve them.
     */
    constructor({ tls: secure, versions = [1, 2], settings, takeHttp2, reply = success } = {}) {
        this.reply = reply;
        const serve = (request, response) => this.#serve(request, response);
        this.http1 = http.createServer({ keepAliveTimeout: 0, maxHeaderSize: 1 << 17 }, serve);
        this.http2 = http2.createServer({ settings, maxSessionMemory: 1000 }, serve);
        const hand = (socket, version) => {
            if (version === 2 && takeHttp2) return takeHttp2(socket);
            (version === 2 ? this.http2 : this.http1).emit("connection", socket);
            if (version === 1) socket.resume();
        };
        const byAlpn = (socket) => {
            socket.secureConnecting = false;
            hand(socket, socket.alpnProtocol === "h2" ? 2 : 1);
        };
        const byPreface = (socket) =>
            socket.once("data", (first) => {
                socket.pause().unshift(first);
                const version = first.toString("latin1", 0, 3) === "PRI" ? 2 : 1;
                hand(socket, versions.includes(version) ? version : versions[0]);
            });
        const ALPNProtocols = versions.map((v) => (v === 2 ? "h2" : "http/1.1")).reverse();
        this.scheme = secure ? "https" : "http";
        this.server = secure
            ? tls.createServer({ noDelay: true, ALPNProtocols, ...secure }, byAlpn)
            : net.createServer({ noDelay: true }, byPreface);
        this.server.on("connection", (socket) => {
            this.accepted++;
            this.sockets.add(socket);
            socket.on("error", () => {}).on("close", () => this.sockets.delete(socket));
        });
    }

    async #serve(request, response) {
        this.begun++;
        if (this.handle) return this.handle(request, response);
        const body = await bytesOf(request).catch(() => null);
        if (!body || request.aborted) return;
        const { method, url: path, httpVersionMajor: version, headers, trailers, socket } = request;
        const whole = { method, path, version, headers, body, trailers, socket };
        this.requests.push(whole);
        const reply = await this.reply(whole, response);
        if (reply) answer(response, reply);
    }

    /** On a free port the first time, and after close() on the same one. */
    async listen(port = this.port ?? 0) {
        await new Promise((resolve, reject) => {
            this.server.once("error", reject).listen(port, "127.0.0.1", resolve);
        });
        this.port = this.server.address().port;
        this.url = `${this.scheme}://127.0.0.1:${this.port}`;
    }

    /** Awaits that many whole requests in all, and returns the last of them. */
    received(count = 1) {
        return until(() => this.requests[count - 1], `request ${count} at the upstream`);
    }

    dropConnections() {
        for (const socket of this.sockets) socket.destroy();
    }

    close() {
        this.server.close();
        this.dropConnections();
    }
}

/** A stand-in that listens until the test ends. It has `url` and `port`. */
export async function startUpstream(t, options) {
    const upstream = new Upstream(options);
    atEnd(t, () => upstream.close());
    await upstream.listen();
    return upstream;
}
