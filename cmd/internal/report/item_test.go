package report_test

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
)

// passages gives the words of each paragraph and point in the named sections of some Markdown. "" names the first.
func passages(t *testing.T, markdown string, sections ...string) (all []string) {
	var page strings.Builder
	if err := goldmark.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	parts := strings.Split(page.String(), "<h2>")
	for _, name := range sections {
		for i, part := range parts {
			if name == "" && i > 0 || name != "" && !strings.HasPrefix(part, name+"</h2>") {
				continue
			}
			for _, m := range regexp.MustCompile(`(?s)<(?:p|li)>(.*?)</(?:p|li)>`).FindAllStringSubmatch(part, -1) {
				all = append(all, strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<.*?>`).ReplaceAllString(m[1], ""))), " "))
			}
		}
	}
	return all
}

// testOneAccount holds the report to the briefing word for word, and the briefing to the log while the log is current.
func testOneAccount(t *testing.T, b *browser, shop map[string]moment) {
	for name, logged := range map[string]bool{"in review": true, "complete": true, "failing": true, "broken": false, "reworded": false} {
		m := shop[name]
		b.open(t, m.report+"#item-"+m.item, 1280, "light")
		for selector, section := range map[string]string{
			".headline > p": "", ".why li": "What and why", ".first li": "Where to look first", ".asked > p": "What is asked of you",
			".overview .requirements li": "Requirements", ".questions li": "Open questions",
		} {
			b.sees(selector, strings.Join(passages(t, m.briefing, section), " | "))
		}
		told, summary := b.eval(texts(".overview")), passages(t, m.summary, "")
		if len(summary) < 2 {
			t.Fatalf("%s: the log's summary is %q", name, summary)
		}
		if !logged && strings.Contains(told, summary[0]) {
			t.Errorf("%s: the report still says %q", name, summary[0])
		}
		for _, point := range summary {
			// The briefing has a section of its own for requirements that were replaced.
			if logged && !strings.Contains(told, point) && !strings.Contains(point, "discount/R1.1") {
				t.Errorf("%s: the log says %q, and the report %q", name, point, told)
			}
		}
	}
}

func testOpening(t *testing.T, b *browser, file string) {
	b.open(t, file+"#item-bulk", 1280, "light")
	b.sees(".item h2", "What and why | Where to look first | What is asked of you | Requirements | Evidence | Documents 1 | Change 3 | Criteria 1 | Reviews 4 | Evidence 4 | Timeline 16")
	b.want(`[...document.querySelectorAll(".on .answers section")].every(e => e.getBoundingClientRect().bottom < innerHeight)`, "true")
	b.want(texts(".headline")+`.split(". ").at(-1)`, "Taken on the author's word: the self-review and the security review.")
	b.sees(".document :is(h3, td strong, .inert)", "Bugfix: The discount does not grow | 95 | [image: a chart canary.png] | (javascript:window.ran=1)")
	b.want(`[window.ran, document.images.length, document.querySelectorAll(".document a").length]`, ",0,0")
	// A doubt leads to the line that it is about.
	b.click(".first a", "price.sh:6")
	b.sees(".here", `if [ "$total" -gt 9000 ]; then total=9000; fi`)
	b.click(".first a", "F2")
	b.sees(".here", `total=$(($1 * $2))`)
}

func testDiff(t *testing.T, b *browser, file string) {
	b.open(t, file+"#item-bulk.change", 1280, "light")
	b.sees(".bar [aria-current]", "Change 3")
	b.sees(".file > summary", "price.sh 1 fault missed · 2 faults caught · 2 findings +3−1 | tests/discount.sh +1−1 | docs/capabilities/pricing.md +2−1")
	b.sees(".file:first-of-type :is(del, ins) mark", "5 | total / 10")
	b.sees(".file:first-of-type :is(.c, ins .k, ins .s)", `# A tenth off. | if | "$total" | then | fi`)
	b.want(`new Set(["", " .k", " .s", " .c"].map(kind => getComputedStyle(document.querySelector(".on ins" + kind)).color)).size`, "4")
	under := func(line int) string { return fmt.Sprintf(`.file:first-of-type [data-n="%d"] + .notes > .note`, line) }
	b.sees(under(1), "F2 minor from second wontfix The count is not checked The author: the till checks it")
	b.sees(under(4), "F1 major from second clarified The discount is rounded in the shop's favour The author: the till has no cents | caught 1 fault, by the test of R1.1")
	b.sees(under(6)+" :is(.badge, mark)", "missed | gt | ge | caught")
	b.click(under(4)+" summary", "caught")
	b.sees(under(4)+".slight code:last-of-type", "total=$((total + total / 10))")
	// An item that was merged has the change that it made then.
	b.open(t, file+"#item-discount", 1280, "light")
	b.sees(".file:first-of-type ins", `if [ "$1" -ge 20 ]; then | total=$((total - 5)) | fi`)
	// Where all of a line's faults were caught, that stands beside it.
	b.want(`(n => n.firstChild.firstChild.getBoundingClientRect().top - n.previousSibling.getBoundingClientRect().top)(document.querySelector(".on .beside"))`, "0")
}

func testCriterion(t *testing.T, b *browser, file string) {
	b.open(t, file+"#item-bulk.trace", 1280, "light")
	b.sees(".trace :is(small, .badge, dt, a)", "Its test fails without the change, and passes with it. | proved | Test | discount.sh | "+
		"Evidence | R1.1 on the base: fails as it should | R1.1: pass | Guards | price.sh:4 | price.sh:6")
	b.click(".chain .test a", "")
	b.sees(".here > summary b", "tests/discount.sh")
	b.click(".chain .evidence a", "on the base")
	b.sees(".here[open] > :is(summary, .command)", "R1.1 on the base fails as it should | sh tests/discount.sh")
	b.click(".chain .guards a", "price.sh:4")
	b.sees(".here", "total=$((total - total / 10))")
	b.click(".here + .notes a", "R1.1")
	b.sees(".here > code", "R1.1")
}

func testRuns(t *testing.T, b *browser, file string) {
	b.open(t, file+"#item-bulk.output", 1280, "light")
	b.sees(".output :is(h3, summary) .badge", "current | pass | fails as it should | pass | current")
	b.sees(".output .bad", "")
}

func testLabels(t *testing.T, b *browser, file string) {
	b.open(t, file+"#item-bulk", 1280, "light")
	b.click(".trace .badge", "proved")
	b.sees("#tip", "Its test passes, and was seen to fail without the change or with a fault planted in it.")
	b.press("Escape")
	b.want(texts("#tip")+" + "+visiblePage, "item-bulk")
	b.eval(`document.querySelector(".on h1").focus()`)
	b.press("Tab")
	b.sees("#tip", "It comes from a ledger that specgate wrote of what it saw.")
	b.want(unexplained, "")
}

const unexplained = `[...document.querySelectorAll(".badge")].map(e => e.textContent)
	.filter(word => ![...document.querySelectorAll("#labels dt")].some(dt => dt.textContent === word))`

func testRequirements(t *testing.T, b *browser, file string) {
	b.open(t, file, 1280, "light")
	b.click(".masthead a", "Requirements")
	b.sees(".panel h2, .panel li > code", "pricing 2 | discount/R1.2 | bulk/R1.1")
	b.press(strings.Split("/plain", "")...)
	b.reload()
	b.sees("[role=status], .panel li > code", "1 found | discount/R1.2")
	b.press(strings.Split("/fax", "")...)
	b.sees(".nothing", "No requirement matches the search.")
	b.press(strings.Split("Escape t e n t h", " ")...)
	b.click(".history summary", "")
	b.sees(".history li > :is(b, p)", "Added discount/R1.1 | WHEN 20 or more are bought THEN the total SHALL be 5 less. | "+
		"Put bulk/R1.1 in the place of discount/R1.1 | WHEN 20 or more are bought THEN the total SHALL be a tenth less.")
	b.click(".history a", "discount")
	b.want(visiblePage, "item-discount")
}

func testOutdated(t *testing.T, b *browser, file string) {
	b.open(t, file, 1280, "light")
	b.click(".choices span", "Problems")
	b.sees(".card code, .card .foot", "bulk | outdated")
	b.click(".card", "bulk")
	b.sees(".facts .bad, .headline strong, .asked > p", "outdated | Changed after it was completed. | Do not approve until the warning above is cleared.")
	b.sees(".trace .badge", "not verified")
	b.sees(".reviews .verdict .good:not(li li *), .stepper [aria-current].past", "")
	b.click(".masthead a", "Requirements")
	b.sees(".panel .badge", "passes | outdated")
	b.want(unexplained, "")
}

func testFailing(t *testing.T, b *browser, file string) {
	b.open(t, file+"#board?only=problems", 1280, "light")
	b.sees(".card code, .card .badge.bad", "tax | failing")
	b.click(".card", "tax")
	b.sees(".first.bad li:first-child", "The last verification failed: smoke failed with exit code 1, discount/R1.1 no longer holds, discount/R1.2 no longer holds")
	b.sees(".reviews > ol > li > div .verdict", "reported stale converged")
	b.sees(".reviews .good", "")
	b.click(".timeline .bad a", "output")
	b.sees(".here[open] > summary :is(b, .badge)", "discount/R1.1 | no longer holds")
	b.sees(".output .bad", "no longer holds | fail")
	b.click(".output summary", "earlier run")
	b.sees(".output h3 .badge", "current | earlier")
	b.sees(".output .more .good", "")
	b.want(unexplained, "")
}

func testOtherLayouts(t *testing.T, b *browser, file string) {
	b.open(t, file, 1280, "light")
	b.sees(".title", "photo-albums | Kept by hand | Drop the fax | Log in | Change the vendor")
	b.want(unexplained, "")
	for _, c := range [][3]string{
		{"vendor", ".graph .badge", "blocked | ready"},
		{"kept", ".why strong", "needed"},
		{"kept", ".trace :is(h3, li > code, li > .badge)", "R1 Answer | R1.1 | claimed | R1.2 | not executed | R2 Be pleasant no criteria | Non-functional: no test has to cover these | NFR1"},
		{"drop-fax", ".documents summary b", "proposal.md | specs/orders/spec.md"},
		{"drop-fax", ".trace h3 span", "Orders by fax | removed"},
		{"001-login", ".trace :is(h3, li > p)", "System MUST ask for a passkey."},
	} {
		b.eval(fmt.Sprintf(`location.hash = "item-%s"`, c[0]))
		b.sees(c[1], c[2])
	}
}

func testLongDiff(t *testing.T, b *browser, file string) {
	b.open(t, file, 1280, "light")
	b.sees(".file > summary, .file > .aside", "long.go added +5000−0 | longer.go added cut +16000−0 | 1000 more lines are left out, to keep the report small.")
	b.want(`[...document.querySelectorAll(".file")].map(f => f.querySelectorAll("ins").length)`, "5000,15000")
	// What is far off is not laid out, which is why it opens at once.
	b.want(`[...document.querySelectorAll(".block > :first-child")].filter(e => e.checkVisibility({contentVisibilityAuto: true})).length < 5`, "true")
}
