// Package report lays a workflow.Report out as one HTML file that loads nothing else. The page reads
// well without its script, which adds only the filter, the keys and the theme switch.
//
// It is built from nodes because html/template would make the linker keep every method in the
// program, which every hook would then pay for.
package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // for the style and the script
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"github.com/specgate/specgate/workflow"
)

var (
	//go:embed report.css
	style string
	//go:embed report.js
	script string
)

// signature begins every report, and is how an earlier one is told from a file of the user's.
const signature = "<!doctype html><!-- specgate report -->"

// Write writes the page, which says that it was made at the given time.
func Write(w io.Writer, r *workflow.Report, made time.Time) error {
	// A browser hashes these with LF line ends, whatever the checkout that they were embedded from had.
	style, script := strings.ReplaceAll(style, "\r", ""), strings.ReplaceAll(script, "\r", "")
	items := viewsOf(r.Items)
	page := g.Group{g.Raw(signature + "\n"), el("html", attr("lang", "en"),
		el("head",
			el("meta", attr("charset", "utf-8")),
			el("meta", attr("http-equiv", "Content-Security-Policy"), attr("content", policy(style, script))),
			el("meta", attr("http-equiv", "x-dns-prefetch-control"), attr("content", "off")),
			el("meta", attr("name", "viewport"), attr("content", "width=device-width, initial-scale=1")),
			el("meta", attr("name", "referrer"), attr("content", "no-referrer")),
			say("title", r.Project+" · specgate report"),
			el("style", g.Raw(style))),
		el("body",
			masthead(r.Project, made),
			el("main", board(r.Lanes, items), g.Map(items, (*view).lazily)),
			footer(),
			el("script", g.Raw(script)))), g.Raw("\n")}
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := page.Render(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// policy lets the page's own style and script run, and nothing else run or load.
func policy(style, script string) string {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(style), hash(script))
}

func masthead(project string, made time.Time) g.Node {
	const logo = `<svg width="22" height="22" aria-hidden="true"><rect width="22" height="22" rx="6"/><path d="M6 11.5l3.5 3.5 6.5-8"/></svg>`
	return el("header.masthead", el("div",
		link("a.brand", "board", g.Raw(logo), text("specgate")),
		say("span.project", project),
		say("span.made", made.UTC().Format("2006-01-02 15:04 UTC")),
		el("button.scripted", attr("id", "theme"), attr("type", "button"), attr("aria-pressed", "false"), text("Dark"))))
}

func footer() g.Node {
	key := func(keys, does string) g.Node {
		return el("span", g.Map(strings.Fields(keys), func(k string) g.Node { return say("kbd", k) }), text(does))
	}
	return el("footer",
		el("p", badge("observed"), text(" comes from a ledger that specgate wrote. "), badge("claimed"), text(" is what a folder's own documents say; none of it was checked.")),
		el("p.keys.scripted", key("/", "filter"), key("j k", "next, previous"), key("Enter", "open"), key("Esc", "back")))
}
