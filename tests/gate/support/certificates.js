/** @file Certificates, made with openssl for the one run. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { newFolder } from "./lifetime.js";

/** {cert, key} as PEM, which is what Node's options take, and {certFile, keyFile}. */
function certify(name, args) {
    const folder = newFolder();
    const [certFile, keyFile] = [join(folder, "cert.pem"), join(folder, "key.pem")];
    const fixed = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ");
    execFileSync(
        "openssl",
        [...fixed, "-subj", `/CN=${name}`, "-out", certFile, "-keyout", keyFile, ...args],
        { stdio: "pipe" },
    );
    return { cert: readFileSync(certFile), key: readFileSync(keyFile), certFile, keyFile };
}

/** An authority. Its issue() makes a certificate that serves a server or a client. */
export function newAuthority(name = "authority") {
    const own = certify(name, []);
    const issue = (subject = "peer", hosts = "IP:127.0.0.1,DNS:localhost") =>
        certify(subject, [
            ...["-CA", own.certFile, "-CAkey", own.keyFile],
            ...["-addext", `subjectAltName=${hosts}`],
            ...["-addext", "basicConstraints=critical,CA:FALSE"],
        ]);
    return { ...own, issue };
}
