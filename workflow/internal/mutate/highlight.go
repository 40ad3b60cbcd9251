package mutate

import (
	"path"
	"slices"
	"strings"
)

// The words that highlighting sets off. Those that are common as names are only in their own languages' lists.
const (
	commonWords = `if else for while return break continue true false `
	braceWords  = commonWords + `switch case default do try catch finally throw new this null class enum static const void `
	typedWords  = braceWords + `public private protected import using namespace struct union interface extends implements abstract final override
		virtual template typename typedef sizeof extern inline auto var int long char bool boolean double float unsigned nullptr package throws async await `
)

// wordsByExtensions knows each language by its first extension.
var wordsByExtensions = [][2]string{
	{".go", commonWords + `package import func type struct interface map chan const var range switch case default select defer go goto fallthrough nil iota`},
	{".py", commonWords + `def class import from as elif try except finally raise with lambda yield pass in is not and or None True False async await
		global nonlocal assert del`},
	{".js", braceWords + `function let var import export from of in typeof instanceof async await yield extends super undefined delete interface implements`},
	{".rs", commonWords + `fn let mut pub use mod struct enum impl trait match loop in as const static self Self where ref move async await unsafe dyn crate type`},
	{".c .cc .java .cs", typedWords},
	{".kt .swift", typedWords + `fun func def val let when match object guard is in as nil`},
	{".rb", commonWords + `def end class module do elsif unless until case when then begin rescue ensure raise yield nil self and or not require`},
	{".php", typedWords + `function fn foreach as elseif echo use match`},
	{".sh", commonWords + `then elif fi do done case esac in until function local export`},
	{".json .yaml", `true false null`},
	{".sql", `SELECT FROM WHERE INSERT INTO VALUES UPDATE SET DELETE CREATE ALTER DROP TABLE INDEX JOIN ON AND OR NOT NULL AS ORDER GROUP BY PRIMARY KEY`},
}

// unmutated are languages that are only highlighted.
var unmutated = []language{
	{extensions: ".json", comment: slashes, text: doubleQuoted},
	{extensions: ".yaml .yml .toml", comment: `(?m:(?:^|[ \t])#.*)`, text: tripleQuoted + `|` + doubleQuoted + `|'[^'\n]*'`},
	{extensions: ".sql", comment: `--.*|/\*(?s:.*?)\*/`, text: `'[^']*'`},
	{extensions: ".css .scss", comment: `/\*(?s:.*?)\*/`, text: doubleQuoted + `|` + singleQuoted},
	{extensions: ".swift .scala .dart", comment: slashes, text: tripleQuoted + `|` + doubleQuoted},
}

// Highlight gives a letter for each byte of a file: c in a comment, s a string, n a number, k a keyword, f a name
// that is called, and otherwise a space. It gives none for a language that is not known.
func Highlight(file, src string) string {
	lang, known := languageOf(file, src)
	if i := slices.IndexFunc(unmutated, func(l language) bool { return among(strings.ToLower(path.Ext(file)), l.extensions) }); i >= 0 {
		lang, known = unmutated[i], true
	}
	if !known {
		return ""
	}
	x, words, kinds := newLexer(lang), keywordsOf(lang), make([]byte, 0, len(src))
	for len(kinds) < len(src) {
		rest := src[len(kinds):]
		previous := x.previous
		t := x.read(rest)
		// To seek the end of each of many comments that have none would take quadratic time.
		if t.text == "" || t.kind == symbol && strings.HasPrefix(rest, "/*") && strings.Contains(lang.comment, `/\*`) {
			t = token{kind: symbol, text: rest}
		}
		letter := "csn  "[t.kind]
		switch {
		case t.kind != word:
		case words[t.text] && previous.text != ".":
			letter = 'k'
		case strings.HasPrefix(rest[len(t.text):], "("):
			letter = 'f'
		}
		for range len(t.text) {
			kinds = append(kinds, letter)
		}
	}
	return string(kinds)
}

func keywordsOf(lang language) map[string]bool {
	first, _, _ := strings.Cut(lang.extensions, " ")
	words := map[string]bool{}
	for _, entry := range wordsByExtensions {
		if among(first, entry[0]) {
			for word := range strings.FieldsSeq(entry[1]) {
				words[word] = true
			}
		}
	}
	return words
}
