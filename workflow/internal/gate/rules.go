package gate

import (
	"slices"
	"sync"
)

// Rules returns every gate rule. Within a gate, findings come in this order, which is the order in
// which the work is best done: what changes the code comes before what is tied to it.
var Rules = sync.OnceValue(func() []Rule {
	return slices.Concat(
		selectionRules(),
		documentRules(),
		requirementRules(),
		matrixRules(),
		taskRules(),
		verificationRules(),
		findingRules(),
		docsRules(),
		commitRules(),
		reviewRules(),
		customRules(),
		approvalRules(),
	)
})
