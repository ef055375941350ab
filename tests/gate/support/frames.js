/** @file HTTP/2 frame by frame, for what no library would send or show. */

import { until } from "./lifetime.js";

export const PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
export const FRAME = { data: 0, headers: 1, reset: 3, settings: 4, ping: 6, goaway: 7 };
export const FLAG = { endStream: 1, ack: 1, endHeaders: 4 };

export function words(...numbers) {
    const bytes = Buffer.alloc(4 * numbers.length);
    for (const [i, number] of numbers.entries()) bytes.writeUInt32BE(number, 4 * i);
    return bytes;
}

export function frame(type, flags = 0, id = 0, payload = Buffer.alloc(0)) {
    const size = words(payload.length).subarray(1);
    return Buffer.concat([size, Buffer.from([type, flags]), words(id), payload]);
}

/** A HEADERS frame of literals, each shorter than 127 bytes. */
export function headersFrame(id, fields, flags = FLAG.endHeaders | FLAG.endStream) {
    const sized = (text) => `${String.fromCharCode(text.length)}${text}`;
    const literals = Object.entries(fields).map(([name, text]) => `\0${sized(name)}${sized(text)}`);
    return frame(FRAME.headers, flags, id, Buffer.from(literals.join(""), "latin1"));
}

/**
 * Collects a socket's frames, after `skip` bytes, in `socket.frames` as {type, flags, id, payload},
 * and emits each as "frame". `socket.frame(type, fits)` awaits one.
 */
export function readFrames(socket, skip = 0) {
    let bytes = Buffer.alloc(0);
    let at = skip;
    socket.frames = [];
    socket.frame = (type, fits = () => true) =>
        until(() => socket.frames.find((f) => f.type === type && fits(f)), `frame ${type}`);
    return socket.on("data", (more) => {
        bytes = Buffer.concat([bytes, more]);
        while (bytes.length >= at + 9 && bytes.length >= at + 9 + bytes.readUIntBE(at, 3)) {
            const payload = bytes.subarray(at + 9, at + 9 + bytes.readUIntBE(at, 3));
            const [type, flags, id] = [bytes[at + 3], bytes[at + 4], bytes.readUInt32BE(at + 5)];
            at += 9 + payload.length;
            socket.frames.push({ type, flags, id, payload });
            socket.emit("frame", socket.frames.at(-1));
        }
    });
}
