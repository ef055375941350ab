/** @file The panel of fixes and findings, and the banner of remarks. */

/** @import { Finding, Profile } from "./profile.js" */
import { byId, element } from "./dom.js";
import { formatCount } from "./units.js";

/**
 * @param {Finding} finding
 * @param {string} tone
 */
function card(finding, tone) {
    const times =
        finding.count === 1 ? "" : `${BigInt(finding.count).toLocaleString("en-US")} times`;
    const place = [times, finding.path].filter(Boolean).join(", first at ");
    return element(
        "article",
        "",
        element("span", `tag ${tone}`, finding.kind),
        element("h3", "", finding.rule),
        element("p", "", finding.message),
        element("p", "faint", place),
        element("p", tone, finding.detail),
    );
}

/** @param {Profile} profile */
export function listFindings({ fixes, findings, remarks }) {
    const banner = byId("remarks", HTMLElement);
    for (const remark of remarks) banner.append(element("p", "", remark));
    banner.hidden = remarks.length === 0;

    const panel = byId("report", HTMLElement);
    if (fixes.length > 0) {
        panel.append(
            element("h2", "", "Mended in memory"),
            element("p", "faint", "The graph has these fixes; the file is unchanged."),
        );
    }
    for (const fix of fixes) panel.append(card(fix, "fix"));
    panel.append(element("h2", "", "Findings"));
    for (const finding of findings) panel.append(card(finding, finding.kind));
    if (findings.length === 0)
        panel.append(element("p", "faint", fixes.length > 0 ? "None remain." : "None."));

    const button = byId("toggle-report", HTMLButtonElement);
    const counts = [];
    if (fixes.length > 0) counts.push(formatCount(fixes.length, "fix", "fixes"));
    if (findings.length > 0) counts.push(formatCount(findings.length, "finding"));
    button.textContent = counts.join(", ") || "No findings";
    if (counts.length > 0) button.className = findings[0]?.kind ?? "fix";

    /** @param {boolean} isOpen */
    const setOpen = (isOpen) => {
        panel.hidden = !isOpen;
        button.setAttribute("aria-expanded", String(isOpen));
    };
    button.addEventListener("click", () => setOpen(Boolean(panel.hidden)));
    setOpen(counts.length > 0 && matchMedia("(min-width: 1000px)").matches);
}
