/** @file Clients on Node's own http, http2 and net. A `target` is a URL, or anything with a `url`. */

import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import net from "node:net";
import { atEnd, inTime, until } from "./lifetime.js";

const urlOf = (target) => new URL(target.url ?? target);

/** A stream's bytes, once it has ended. */
export function bytesOf(stream) {
    return new Promise((resolve, reject) => {
        const pieces = [];
        stream.on("data", (piece) => pieces.push(piece));
        stream.on("end", () => resolve(Buffer.concat(pieces)));
        stream.on("error", reject);
        stream.on("close", () => reject(new Error("the stream was cut off")));
    });
}

function sendHttp1(url, { method, path, headers, body, trailers }, { tls, agent = false }) {
    const client = url.protocol === "https:" ? https : http;
    const request = client.request(url, { method, path, headers, agent, ...tls });
    const reply = new Promise((resolve, reject) => {
        request.on("error", reject).on("response", (response) => {
            const head = { status: response.statusCode, headers: response.headers };
            bytesOf(response)
                .then((body) => resolve({ ...head, body, trailers: response.trailers }))
                .catch(reject);
        });
    });
    if (trailers) {
        request.write(body);
        request.addTrailers(trailers);
    }
    request.end(trailers ? undefined : body);
    return { reply, close: () => agent || request.destroy() };
}

function sendHttp2(url, { method, path, headers, body, trailers }, { tls, session }) {
    const used = session ?? http2.connect(url, tls).on("error", () => {});
    const stream = used.request(
        { ":method": method, ":path": path, ...headers },
        { endStream: body === undefined, waitForTrailers: Boolean(trailers) },
    );
    const answer = { trailers: {} };
    stream.on("wantTrailers", () => stream.sendTrailers(trailers));
    stream.on("response", (fields) => {
        Object.assign(answer, { status: fields[":status"], headers: fields });
    });
    stream.on("trailers", (fields) => Object.assign(answer, { trailers: fields }));
    if (body !== undefined) stream.end(body);
    const reply = bytesOf(stream).then((bytes) => {
        if (!answer.status || stream.rstCode) throw new Error(`reset with ${stream.rstCode}`);
        return { ...answer, body: bytes };
    });
    return { reply, close: () => session || used.destroy() };
}

/**
 * Sends {method, path, headers, body, trailers} and returns {status, headers, body, trailers}.
 * `options` are `version` (1 or 2; by default 2 only for gRPC), `tls` as for tls.connect(), and an
 * `agent` or a `session` in place of a connection of its own.
 */
export function send(target, request, options = {}) {
    const method = request.body === undefined ? "GET" : "POST";
    const whole = { method, path: "/", headers: {}, ...request };
    const isGrpc = /^application\/grpc($|\+)/.test(whole.headers["content-type"]);
    const version = options.version ?? (isGrpc || options.session ? 2 : 1);
    const call = (version === 2 ? sendHttp2 : sendHttp1)(urlOf(target), whole, options);
    return inTime(call.reply, `a reply to ${whole.path}`).finally(call.close);
}

/** An HTTP/2 session that lasts as long as the test. */
export function openSession(t, target, options = {}) {
    const session = http2.connect(urlOf(target), options).on("error", () => {});
    atEnd(t, () => session.destroy());
    return session;
}

/**
 * A plain socket, for what no client would send. `received` is all that has come, as Latin-1;
 * `receive(pattern)` awaits a match in that, and `closing()` the end of the connection.
 */
export async function openSocket(t, target) {
    const url = urlOf(target);
    const socket = net.connect({ host: url.hostname, port: url.port, noDelay: true });
    atEnd(t, () => socket.destroy());
    socket.received = "";
    socket.on("data", (bytes) => {
        socket.received += bytes.toString("latin1");
    });
    socket.receive = (pattern) => until(() => socket.received.match(pattern), String(pattern));
    socket.closing = () => until(() => socket.destroyed, "the connection to close");
    await new Promise((resolve, reject) => socket.on("connect", resolve).on("error", reject));
    return socket;
}

/** A request's head in HTTP/1.1, for such a socket. */
export function headOf({ method = "POST", path, headers = {}, body }) {
    const fields = { host: "gate", ...(body && { "content-length": body.length }), ...headers };
    const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
    return `${method} ${path} HTTP/1.1\r\n${lines.join("")}\r\n`;
}
