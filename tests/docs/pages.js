/** @file The manual's pages, each taken apart into its prose and its fenced blocks. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const FENCE = /^(\s*)(`{3,}|~{3,})\s*(\S*)/;
const DIRECTIVE = /^\s*<!-- (not run|file|check): (\S.*) -->$/;

/**
 * `prose` has {line, text} for each line outside the blocks. A block is {line, language, lines,
 * directives}, where the last has the comments that stand right above it, by their names.
 */
export function readPage(path) {
    const page = { path, prose: [], blocks: [] };
    let directives = {};
    let open = null;
    for (const [index, text] of readFileSync(join(ROOT, path), "utf8").split("\n").entries()) {
        const line = index + 1;
        const [fence, indent, marks, language] = FENCE.exec(text) ?? [];
        const [directive, name, value] = DIRECTIVE.exec(text) ?? [];
        if (open && text.trim() === open.marks) {
            open = null;
        } else if (open) {
            open.lines.push(text.slice(open.indent.length));
        } else if (fence) {
            open = { line, language, lines: [], directives, indent, marks };
            page.blocks.push(open);
            directives = {};
        } else if (directive) {
            directives[name] = value;
        } else if (text.trim() !== "" && Object.keys(directives).length > 0) {
            throw new Error(`${path}:${line}: a block must follow the comment above`);
        } else {
            page.prose.push({ line, text });
        }
    }
    if (open) throw new Error(`${path}:${open.line}: the block has no end`);
    return page;
}

function markdownIn(folder, recursive) {
    return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) return recursive ? markdownIn(path, true) : [];
        return path.endsWith(".md") ? [path] : [];
    });
}

/** Those at the top of the project, and all of docs/. */
export const PAGES = [...markdownIn(".", false), ...markdownIn("docs", true)].map(readPage);
