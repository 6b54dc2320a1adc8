package pages

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

func (v *visit) workflows() error {
	var page struct{ Whole, Parts []api.CatalogItem }
	for _, workflow := range v.workflowChoices() {
		switch {
		case !v.Starts(workflow) && v.Can(people.StartRuns):
		case v.isPart(workflow):
			page.Parts = append(page.Parts, workflow)
		default:
			page.Whole = append(page.Whole, workflow)
		}
	}
	return v.render(http.StatusOK, "workflows", v.Say("Start a run"), page)
}

// isPart reports whether another workflow runs this one within its own runs.
func (v *visit) isPart(workflow api.CatalogItem) bool {
	for _, other := range v.project.Workflows {
		for step := range plan.AllSteps(other.Steps) {
			if step.Kind == plan.WorkflowStep && step.Workflow.Name == workflow.Name && !step.Workflow.Detach {
				return true
			}
		}
	}
	return false
}

// Starts reports whether the visitor can start a workflow.
func (v *visit) Starts(workflow api.CatalogItem) bool { return v.records.Starts(workflow) }

type startPage struct {
	api.CatalogItem
	Form input
	// Once makes a form that is sent twice start its runs once, also after a problem.
	Once    string
	Picture []box
	Problem problem
	// Started has the runs that began before the problem.
	Started []string
}

func (v *visit) startPage() (startPage, error) {
	workflow, err := api.Find(v.workflowChoices(), "workflow", v.id())
	if err != nil {
		return startPage{}, err
	}
	// A view's action brings what the form holds at first. Only what the form shows is taken.
	var prefill value.Object
	_ = value.Parse([]byte(v.Query("with")), &prefill)
	maps.DeleteFunc(prefill, func(name string, _ any) bool { return workflow.Input.Property(name) == nil })
	d := display{Locale: v.Locale, order: orderAt(v.project.Project, workflow.Name, "")}
	return startPage{
		CatalogItem: workflow, Form: d.form("f", "", workflow.Input, prefill, true), Once: rand.Text(),
		Picture: trail{}.draw(v.project.Plan(workflow.Name).Outline(workflow.Name), "", false),
	}, nil
}

func (v *visit) startForm() error {
	page, err := v.startPage()
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "start", v.Name(page.Name), page)
}

func (v *visit) start() error {
	if err := v.records.MayStart(v.id()); err != nil { // before a large form is read
		return err
	}
	page, err := v.startPage()
	err = cmp.Or(err, v.readForm(maxUpload))
	if err != nil {
		return err
	}
	if v.r.MultipartForm != nil {
		defer v.r.MultipartForm.RemoveAll()
	}
	page.Once = cmp.Or(v.r.PostFormValue("once"), page.Once)
	ids, err := v.startRuns(&page)
	switch {
	case err != nil:
		var status int
		status, page.Problem = v.explain(err)
		page.Started = ids
		return v.render(status, "start", v.Name(page.Name), page)
	case len(ids) == 1:
		_, _ = v.records.Follow(v.r.Context(), ids[0], time.Second)
		return v.redirect("/runs/" + url.PathEscape(ids[0]))
	default:
		return v.redirect("/runs?workflow=" + url.QueryEscape(page.Name))
	}
}

func (v *visit) startRuns(page *startPage) (ids []string, _ error) {
	given, err := display{Locale: v.Locale}.fill(&page.Form, v.r.PostForm)
	if err != nil {
		return nil, err
	}
	inputs, err := v.withFiles(page.Form, given.(value.Object))
	if err != nil {
		return nil, err
	}
	ranks := make([]int, len(inputs))
	for i := 0; i < len(inputs) && len(inputs) > 1 && page.OrdersFiles; i++ {
		ranks[i], err = v.engine.Project.Rank(v.r.Context(), v.User, page.Name, inputs[i])
		if err != nil {
			return nil, err
		}
	}
	for _, turn := range api.InTurns(ranks) {
		if err := v.waitFor(ids); err != nil {
			return ids, err
		}
		for _, i := range turn {
			request := api.StartRequest{Workflow: page.Name, Input: inputs[i], ID: page.Name + "-" + value.Hash(page.Once, i, inputs[i])[:10]}
			if _, _, err := v.engine.Runner.Start(v.r.Context(), v.User, request); err != nil {
				return ids, err
			}
			ids = append(ids, request.ID)
		}
	}
	return ids, nil
}

// waitFor returns once none of the runs is running, or after as long as a browser will wait.
func (v *visit) waitFor(ids []string) error {
	deadline := time.Now().Add(45 * time.Second)
	for _, id := range ids {
		run, err := v.records.Follow(v.r.Context(), id, time.Until(deadline))
		if err != nil {
			return err
		}
		if run.Status == wire.Running && time.Now().After(deadline) {
			return wire.Fail(wire.Timeout, "earlier_run_not_done", "the other files must wait for run {run}, which is still running; send the same files again to go on", id)
		}
	}
	return nil
}

// withFiles returns an input for each file of the field that has several.
func (v *visit) withFiles(form input, given value.Object) ([]value.Object, error) {
	inputs := []value.Object{given}
	for _, in := range form.Inputs {
		files, err := v.uploadsTo(in)
		switch {
		case err != nil:
			return nil, err
		case len(files) == 0:
			continue
		case in.Kind == filesInput:
			files = []any{files}
		case len(files) > 1 && len(inputs) > 1:
			return nil, wire.Fail(wire.Invalid, "several_file_fields", "only one field can have several files, with a run for each")
		}
		var filled []value.Object
		for _, file := range files {
			for _, input := range inputs {
				filled = append(filled, value.Merge(input, value.Object{in.field: file}))
			}
		}
		inputs = filled
	}
	return inputs, nil
}

func (v *visit) uploadsTo(in input) (files []any, _ error) {
	if in.Kind != fileInput && in.Kind != filesInput || v.r.MultipartForm == nil {
		return nil, nil
	}
	for _, upload := range v.r.MultipartForm.File[in.Name] {
		file, err := v.store(upload)
		if err != nil {
			return nil, err
		}
		files = append(files, file.Value())
	}
	return files, nil
}

func (v *visit) store(upload *multipart.FileHeader) (value.File, error) {
	if upload.Size > value.MaxFileSize {
		return value.File{}, wire.Fail(wire.Limit, "upload_too_large", "{file} is over {megabytes} MB, so nothing was started", upload.Filename, value.MaxFileSize>>20)
	}
	file, err := upload.Open()
	if err != nil {
		return value.File{}, err
	}
	content, err := io.ReadAll(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return value.File{}, err
	}
	return v.engine.Records.Upload(v.r.Context(), v.User, value.Shorten(upload.Filename, 255), content)
}
