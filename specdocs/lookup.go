package specdocs

import "strings"

// Document returns the first document with the role, or nil.
func (s *Spec) Document(role Role) *Document {
	for _, d := range s.Documents {
		if d.Role == role {
			return d
		}
	}
	return nil
}

func (s *Spec) documents(role Role) []*Document {
	var docs []*Document
	for _, d := range s.Documents {
		if d.Role == role {
			docs = append(docs, d)
		}
	}
	return docs
}

// Criteria returns every acceptance criterion, and then the abuse cases.
func (s *Spec) Criteria() []Criterion {
	var criteria []Criterion
	for _, r := range s.Requirements {
		criteria = append(criteria, r.Criteria...)
	}
	return append(criteria, s.AbuseCases...)
}

// Task finds a task by any usual spelling of its id, such as "1", "01", "01-rows" or "T001".
// It returns nil unless exactly one task is meant.
func (s *Spec) Task(id string) *Task {
	if t, count := s.taskWithID(id); count > 0 {
		return t
	}
	id = strings.TrimRight(strings.TrimSpace(id), ".")
	if n := indexTasks(s.Tasks).find(id); n != missing {
		t, _ := s.taskWithID(s.Tasks[n].ID)
		return t
	}
	return nil
}

func (s *Spec) taskWithID(id string) (only *Task, count int) {
	for i := range s.Tasks {
		if s.Tasks[i].ID == id {
			only = &s.Tasks[i]
			count++
		}
	}
	if count > 1 {
		return nil, count
	}
	return only, count
}

// Covered returns the ids of the criteria and abuse cases that the references cover, in the order
// of Criteria. A requirement's id covers all of its criteria. References are spelled as in Task.Covers.
func (s *Spec) Covered(refs []string) []string {
	named := make(map[string]bool, len(refs))
	for _, ref := range refs {
		named[ref] = true
	}
	var ids []string
	for _, r := range s.Requirements {
		whole := named[r.ID]
		for _, c := range r.Criteria {
			if whole || named[c.ID] {
				ids = append(ids, c.ID)
			}
		}
	}
	for _, c := range s.AbuseCases {
		if named[c.ID] {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
