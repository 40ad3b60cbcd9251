package mutate

import (
	"slices"
	"strconv"
	"strings"
)

// wholePart reads the part before the point of a number that can be changed.
func (e *editor) wholePart(i int, t token) (n uint64, rest string, ok bool) {
	whole, fraction, decimal := strings.Cut(t.text, ".")
	n, err := strconv.ParseUint(whole, 10, 31)
	switch {
	case err != nil, strconv.FormatUint(n, 10) != whole, decimal && (e.words || strings.Trim(fraction, "0123456789") != ""):
		return 0, "", false
	case e.patterns && !e.bare && i > 0 && e.tokens[i-1].kind == word && isOperand(e.tokens[i-1]):
		return 0, "", false // prose among JSX
	case e.at(i-1) == "case" && e.characters, n == 0 && e.at(i-1) == "return" && e.resultFormat() == nullPointer:
		return 0, "", false // the next case has that number, and no pointer does
	case among(e.at(i-1), ". ;"), e.characters && e.at(i-1) == "[" && e.at(i+1) != ",", e.words && (among(e.at(i-1), "& >") || e.at(i+1) == ">"):
		return 0, "", false // a field, a size or a file's descriptor
	}
	return n, t.text[len(whole):], true
}

// otherNumber halves a large number, since one more is seldom told from it, and adds one to a small one. It is arid for
// an offset, a mark such as -1, a bound, an index or the start of a count, and where the line has a fault that says more.
func (e *editor) otherNumber(i int, t token) change {
	n, rest, ok := e.wholePart(i, t)
	said := slices.ContainsFunc(e.versions, func(m Mutant) bool { return !m.Arid && m.Kind != dropped }) && !e.sets(i)
	if ok && n >= 10 {
		return change{strconv.FormatUint(n/2, 10) + rest, said}
	}
	counts := n <= 1 && among(e.at(i-1), "+ - < <= > >=") || n == 0 && among(e.at(i-1), "( [ , :") || e.at(0) == "for" || e.at(i+1) == "]"
	return change{e.nextNumber(i, t).text, said || rest == "" && counts}
}

// extremes are the functions that take a floor or a ceiling.
const extremes = "min max Min Max minOf maxOf clamp"

// sets reports whether the number at a token is a setting in its own right: a default, a result, a divisor, a floor or a ceiling.
func (e *editor) sets(i int) bool {
	return among(e.at(i-1), "= return exit / %") || e.has(0, i, extremes)
}

func (e *editor) nextNumber(i int, t token) change {
	n, rest, ok := e.wholePart(i, t)
	if !ok {
		return change{}
	}
	return change{text: strconv.FormatUint(n+1, 10) + rest}
}
