package definitions

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	guideFile      = "AGENTS.md"
	skillFile      = "SKILL.md"
	maxSkillSize   = 1 << 20
	maxDescription = 1024
)

var (
	skillName   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	frontMatter = regexp.MustCompile(`(?s)^\x{FEFF}?(---\r?\n.*?\n)---[ \t]*(?:\r?\n|$)(.*)$`)
)

// equip gives an agent the texts that it may read, so that an edit does not reach a run in flight.
func (w *workflowChecker) equip(agent *plan.Agent, n *node) {
	if _, err := fs.Stat(w.files, guideFile); err == nil && agent.Has(plan.AgentsMD) {
		agent.Guide, _ = w.text(guideFile, n.at)
	}
	agent.Library = map[string]*plan.Skill{}
	for i, name := range agent.Skills {
		if agent.Library[name] = w.skills[name]; w.skills[name] == nil {
			w.refuse(n.get("skills").item(i), "there is no skills/%s/%s%s", name, skillFile, suggest(name, value.Keys(w.skills)))
		}
	}
}

func (l *loader) readSkills() {
	l.skills = map[string]*plan.Skill{}
	files, _ := fs.Glob(l.files, "skills/*/"+skillFile)
	for _, file := range files {
		l.skills[path.Base(path.Dir(file))] = l.readSkill(file)
	}
}

func (l *loader) readSkill(file string) *plan.Skill {
	top := position{&source{name: file}, 1, 1}
	text, ok := l.text(file, top)
	parts := frontMatter.FindStringSubmatch(text)
	if parts == nil {
		if ok {
			l.fault(top, `a skill starts with "name" and "description" between two lines of ---`)
		}
		return &plan.Skill{}
	}
	// Other keys are for other programs that read the format.
	head, folder := l.parse(file, parts[1]), path.Dir(file)
	skill := &plan.Skill{Body: strings.TrimSpace(parts[2]), Files: l.skillFiles(folder, top)}
	if head.bad {
		return skill
	}
	if name := head.get("name"); name == nil || name.text != path.Base(folder) || !skillName.MatchString(name.text) || len(name.text) > 64 {
		l.fault(head.place("name"), `"name" must equal the folder's name, in up to 64 small letters, digits and single dashes`)
	}
	if description := head.get("description"); description != nil {
		skill.Description = strings.TrimSpace(description.text)
	}
	if length := utf8.RuneCountInString(skill.Description); length == 0 || length > maxDescription {
		l.fault(head.place("description"), `"description" must say in 1 to %d characters when the skill helps`, maxDescription)
	}
	return skill
}

// skillFiles returns the text files beside a SKILL.md.
func (l *loader) skillFiles(folder string, at position) map[string]string {
	files, size := map[string]string{}, 0
	_ = fs.WalkDir(l.files, folder, func(name string, entry fs.DirEntry, err error) error {
		relative := strings.TrimPrefix(name, folder+"/")
		switch {
		case err != nil:
			l.fault(at, "cannot read %s: %v", name, err)
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && relative != skillFile && !strings.HasPrefix(entry.Name(), "."):
			if text, ok := l.text(name, at); ok && utf8.ValidString(text) {
				files[relative], size = text, size+len(text)
			}
		}
		return nil
	})
	if size > maxSkillSize {
		l.fault(at, "the text files of this skill are over 1 MB; move some behind a tool")
	}
	return files
}
