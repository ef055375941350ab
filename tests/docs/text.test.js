/** @file What the manual's prose refers to exists: pages, headings, flags, rules and defaults. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PAGES, ROOT, readPage } from "./pages.js";

const proflint = (...args) => execFileSync(process.env.PROFLINT, args, { encoding: "utf8" });

const CODE = /`([^`]+)`/g;
const LINK = /\]\(([^)\s]+)\)/g;

/** The first group of each match in the page's prose, with its place. */
function* find(page, pattern, prepare = (text) => text) {
    for (const { line, text } of page.prose)
        for (const [, found] of prepare(text).matchAll(pattern))
            yield [found, `${page.path}:${line}`];
}

/** The anchors that GitHub gives the headings. */
function anchorsOf(page) {
    const anchors = new Set();
    for (const [heading] of find(page, /^#+ (.*)/g)) {
        const words = heading.replace(LINK, "").toLowerCase();
        const stem = words.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
        let anchor = stem;
        for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${stem}-${repeat}`;
        anchors.add(anchor);
    }
    return anchors;
}

/** The links that stay in the project: {path, anchor, place}. */
function linksOf(page) {
    return [...find(page, LINK, (text) => text.replace(CODE, ""))]
        .filter(([target]) => !/^[a-z]+:/.test(target))
        .map(([target, place]) => {
            const [file, anchor] = target.split("#");
            return { path: file ? join(dirname(page.path), file) : page.path, anchor, place };
        });
}

const pagesByPath = new Map(PAGES.map((page) => [page.path, page]));

test("each link leads to a file, and to a heading in it", () => {
    const anchors = new Map();
    const links = [...PAGES, readPage("corpus/README.md")].flatMap(linksOf);
    const broken = links.filter(({ path, anchor }) => {
        if (!existsSync(join(ROOT, path))) return true;
        if (anchor && !anchors.has(path)) anchors.set(path, anchorsOf(readPage(path)));
        return anchor && !anchors.get(path).has(anchor);
    });
    assert(links.length > PAGES.length);
    assert.deepEqual(broken, []);
});

test("each page can be reached from the README", () => {
    const reached = new Set(["README.md"]);
    for (const from of reached)
        for (const { path } of linksOf(pagesByPath.get(from)))
            if (pagesByPath.has(path)) reached.add(path);
    assert.deepEqual(
        PAGES.map(({ path }) => path).filter((path) => !reached.has(path)),
        [],
    );
});

test("a command in the prose has the flags that it is given", () => {
    const unknown = [];
    for (const [code, place] of PAGES.flatMap((page) => [...find(page, CODE)])) {
        const [, command, rest] = /^proflint ([a-z]+) ([^|]*)/.exec(code) ?? [];
        const flags = rest?.match(/--[a-z][a-z-]*/g) ?? [];
        const known = flags.length > 0 && proflint(command, "--help").split(/[\s,]+/);
        for (const flag of flags) if (!known.includes(flag)) unknown.push(`${place}: ${flag}`);
    }
    assert.deepEqual(unknown, []);
});

test("each rule that is named exists", () => {
    const listing = proflint("rules", "--format", "json").trim().split("\n");
    const rules = new Set(listing.map((line) => JSON.parse(line).rule));
    const families = new Set([...rules].map((id) => id.split("/")[0]));
    const unknown = PAGES.flatMap((page) => [...find(page, CODE)]).filter(([code]) => {
        const [, family] = /^([a-z]+)\/[a-z0-9]+(-[a-z0-9]+)+$/.exec(code) ?? [];
        return families.has(family) && !rules.has(code);
    });
    assert.deepEqual(unknown, []);
});

test("the limits of the gate have the defaults that its help gives", () => {
    const help = proflint("gate", "--help").replace(/\s+/g, " ");
    const { prose } = pagesByPath.get("docs/limits.md");
    const rows = prose.slice(
        prose.findIndex(({ text }) => text === "## The gate"),
        prose.findIndex(({ text }) => text === "## Listen"),
    );
    const stated = rows.map(({ text }) => /^\| `(--\S+)` \| (\d\w*) \|/.exec(text)).filter(Boolean);
    assert(stated.length > 0);
    for (const [, flag, value] of stated)
        assert.match(help, new RegExp(` ${flag} [A-Z]+ [^(]*\\(default: ([^)]* )?${value}\\)`));
});
