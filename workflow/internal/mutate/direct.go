package mutate

// A fault is direct if it takes a step away, turns a condition round, moves a limit, or changes what a function answers.
// Any other changes a value on its way, and the code that follows often makes up for that.

// indirectly takes a step, and marks its versions as not direct.
func (e *editor) indirectly(indirect bool, step func()) {
	made := e.group(step)
	for i := range made {
		made[i].Indirect = made[i].Indirect || indirect
	}
}

// direct reports whether to change one token is a direct fault.
func (e *editor) direct(i int, t token) bool {
	switch {
	case among(t.text, "== != === !== ! if unless -eq -ne -z -n"):
		return e.words || e.has(0, i+1, "if elif elsif elseif unless while") || !e.has(e.body, max(i, e.body), "= :=")
	case t.kind == number, t.kind == text, among(t.text, "true false True False"):
		return e.directLiteral(i, t)
	case among(t.text, "< <= > >= -lt -le -gt -ge"):
		return e.answers(i) || e.limits(i) && e.decisive(i)
	case among(t.text, "&& || and or"):
		return e.answers(i) || e.decisive(i)
	}
	return e.answers(i)
}

// directLiteral reports whether a literal is all of a result, a floor or a ceiling, or a status that says more than that something failed.
func (e *editor) directLiteral(i int, t token) bool {
	whole := (i == 0 || among(e.at(i-1), "return => ,")) && (i+1 == len(e.tokens) || among(e.at(i+1), "; , } if unless"))
	bounds := t.kind == number && e.at(i-1) == "," && e.at(i+1) == ")" && e.has(0, i, extremes)
	return whole && e.answers(i) || bounds || e.words && among(e.at(i-1), "exit return") && t.text != "1"
}

// answers reports whether a token is in what the line returns, and not among the arguments of a call there.
func (e *editor) answers(i int) bool {
	from, to, _ := e.resultSpan()
	if i < from || i >= to {
		return false
	}
	for opener, depth := i-1, e.tokens[i].depth; opener >= from; opener-- {
		if e.tokens[opener].depth < depth {
			if depth--; e.at(opener) != "(" || opener > from && isOperand(e.tokens[opener-1]) {
				return false
			}
		}
	}
	return true
}

// decides is a statement that refuses, or gives a fixed answer.
var decides = pattern(`^(?:throw|raise|exit)\b|^return .*[eE]rr|^return [\w."']+(?:;| if | unless | \}|$)`)

// decisive reports whether a token is in a condition under which the function does so.
func (e *editor) decisive(i int) bool {
	code := ""
	if from, to, found := e.condition(); e.bare && e.has(1, max(i, 1), "if unless") {
		code = e.code()
	} else if found && from <= i && i < to {
		code, _ = e.branch(to)
	}
	return decides.re().MatchString(code)
}

// limit is a number or the name of one that was chosen. To be just at it is a case that someone has decided.
var limit = pattern(`^(?:[2-9]|[1-9][\d_.]+|[A-Z][A-Z\d_]{2,}|\w*(?i:max|min|limit)\w*)$`)

// limits reports whether the comparison at a token is with a limit.
func (e *editor) limits(i int) bool {
	return i+1 < len(e.tokens) && limit.re().MatchString(e.at(e.until(i+1, "&& || and or { : ; ]")-1))
}
