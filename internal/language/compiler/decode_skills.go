package compiler

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

const (
	skillFile      = "SKILL.md"
	maxDescription = 1024
)

var (
	skillName   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	frontMatter = regexp.MustCompile(`(?s)^\x{FEFF}?(---\r?\n.*?\n)---[ \t]*(?:\r?\n|$)(.*)$`)
)

func (c *compilation) readSkills() {
	files, _ := fs.Glob(c.input.Files, "skills/*/"+skillFile)
	for _, file := range files {
		c.skills[path.Base(path.Dir(file))] = c.readSkill(file)
	}
}

func (c *compilation) readSkill(file string) *plan.Skill {
	top := startOf(file)
	text, ok := c.readText(file, top)
	parts := frontMatter.FindStringSubmatch(text)
	if parts == nil {
		if ok {
			c.fault(top, message.New("invalid_skill", `a skill starts with "name" and "description" between two lines of ---`))
		}
		return &plan.Skill{}
	}
	// Other keys are for other programs that read the format.
	head, folder := c.parse(file, parts[1]), path.Dir(file)
	skill := &plan.Skill{Body: strings.TrimSpace(parts[2]), Files: c.skillFiles(folder, top)}
	if head.faulty {
		return skill
	}
	if name := head.get("name"); name == nil || name.text != path.Base(folder) || !skillName.MatchString(name.text) || len(name.text) > 64 {
		c.fault(head.place("name"), message.New("invalid_skill", `"name" must equal the folder's name, in up to 64 small letters, digits and single dashes`))
	}
	if description := head.get("description"); description != nil {
		skill.Description = strings.TrimSpace(description.text)
	}
	if length := utf8.RuneCountInString(skill.Description); length == 0 || length > maxDescription {
		c.fault(head.place("description"), message.New("invalid_skill", `"description" must say in 1 to {limit} characters when the skill helps`, maxDescription))
	}
	return skill
}

// skillFiles returns the text files beside a SKILL.md.
func (c *compilation) skillFiles(folder string, at position) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(c.input.Files, folder, func(name string, entry fs.DirEntry, err error) error {
		relative := strings.TrimPrefix(name, folder+"/")
		switch {
		case err != nil:
			c.fault(at, message.New("unreadable_file", "cannot read {file}: {cause}", name, err))
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && relative != skillFile && !strings.HasPrefix(entry.Name(), "."):
			if text, ok := c.readText(name, at); ok && utf8.ValidString(text) {
				files[relative] = text
			}
		}
		return nil
	})
	return files
}
