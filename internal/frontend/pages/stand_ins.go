package pages

import (
	"cmp"
	"net/http"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
)

type standInsPage struct {
	StandIns []api.StandIn
	// People are those who have a role.
	People  []string
	Today   string
	Draft   api.StandIn
	Problem problem
}

func (v *visit) standIns() error {
	return v.renderStandIns(http.StatusOK, standInsPage{Draft: api.StandIn{Absent: v.User.Name, From: v.engine.Project.Today()}})
}

func (v *visit) renderStandIns(status int, page standInsPage) error {
	everyone, err := v.engine.People.Everyone(v.r.Context())
	if err != nil {
		return err
	}
	for _, person := range everyone {
		if person.Can(people.DecideTasks) == nil {
			page.People = append(page.People, person.Name)
		}
	}
	page.Today = v.engine.Project.Today()
	page.StandIns, err = v.engine.Project.StandIns(v.r.Context())
	if err != nil {
		return err
	}
	return v.render(status, "stand-ins", v.Say("Stand-ins"), page)
}

// changeStandIns names a stand-in, or ends one.
func (v *visit) changeStandIns() (err error) {
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	field := v.r.PostFormValue
	page := standInsPage{Draft: api.StandIn{Absent: cmp.Or(field("absent"), v.User.Name), StandIn: field("stand_in"), From: field("from"), Until: field("until")}}
	if id := field("end"); id != "" {
		err = v.engine.Project.EndStandIn(v.r.Context(), v.User, id)
	} else {
		_, err = v.engine.Project.NameStandIn(v.r.Context(), v.User, page.Draft)
	}
	if err == nil {
		return v.redirect("/stand-ins")
	}
	var status int
	status, page.Problem = v.explain(err)
	return v.renderStandIns(status, page)
}

// MayEnd reports whether the visitor can end a stand-in.
func (v *visit) MayEnd(standIn api.StandIn) bool { return engine.MayEnd(v.User, standIn) == nil }
