package cli

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/tune"
)

// The chart is a column of panels, one for each axis of the grid, on one scale of scores.
const (
	chartWidth, chartHead, panelHeight = 720, 70, 270
	plotLeft, plotRight, plotHeight    = 76, 640, 200
	mostLabels                         = 12

	inkColour, faintColour, ruleColour, curveColour = "#1f2933", "#616e7c", "#e4e7eb", "#1d5fa8"
)

// svgElement is any element. The XML encoder keeps users' text as text.
type svgElement struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",attr"`
	Text       string     `xml:",chardata"`
	Children   []svgElement
}

// newSVGElement takes its attributes as name=value.
func newSVGElement(name, text string, attributes ...string) svgElement {
	element := svgElement{XMLName: xml.Name{Local: name}, Text: text}
	for _, attribute := range attributes {
		key, value, _ := strings.Cut(attribute, "=")
		element.Attributes = append(element.Attributes, xml.Attr{Name: xml.Name{Local: key}, Value: value})
	}
	return element
}

func pixels(name string, value float64) string { return fmt.Sprintf("%s=%.1f", name, value) }

func (e *svgElement) draw(name, text string, attributes ...string) {
	e.Children = append(e.Children, newSVGElement(name, text, attributes...))
}

func (e *svgElement) label(x, y float64, text string, attributes ...string) {
	e.draw("text", text, append(attributes, pixels("x", x), pixels("y", y))...)
}

func (e *svgElement) rule(y float64, attributes ...string) {
	e.draw("line", "", append(attributes, pixels("x1", plotLeft), pixels("x2", plotRight), pixels("y1", y), pixels("y2", y))...)
}

func writeCurves(w io.Writer, r *tuneResult) error {
	height := float64(chartHead + panelHeight*len(r.Curves))
	title := fmt.Sprintf("%s of %s on %s", r.Measure, r.Ranker, r.Fixture)
	svg := newSVGElement("svg", "", "xmlns=http://www.w3.org/2000/svg", "role=img", pixels("width", chartWidth), pixels("height", height),
		fmt.Sprintf("viewBox=0 0 %d %.0f", chartWidth, height), "font-family=system-ui, sans-serif", "font-size=13", "fill="+inkColour)
	svg.draw("title", title)
	svg.draw("desc", describeCurves(r.Curves))
	svg.draw("rect", "", "width=100%", "height=100%", "fill=white")
	svg.label(20, 28, title, "font-size=17", "font-weight=600")
	svg.label(20, 48, "Provisional scores on "+r.choosers()+". Frozen choice: "+pointName(r.Choice.Settings), "fill="+faintColour)
	scores := []float64{r.Default.Score}
	for _, curve := range r.Curves {
		scores = append(scores, curve.Scores...)
	}
	for i, curve := range r.Curves {
		p := panel{svg: &svg, top: float64(chartHead + panelHeight*i), scoreTicks: ticksAround(slices.Min(scores), slices.Max(scores))}
		p.drawScale(r.Default.Score)
		p.drawCurve(curve)
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	return encoder.Encode(svg)
}

// describeCurves is the chart in words, for screen readers.
func describeCurves(curves []tune.Curve) string {
	var points []string
	for _, curve := range curves {
		for i, value := range curve.Values {
			points = append(points, fmt.Sprintf("%s=%s: %.4f", curve.Key, value, curve.Scores[i]))
		}
	}
	return strings.Join(points, "; ")
}

// scoreTicks are the multiples of step from first to last.
type scoreTicks struct{ first, last, step float64 }

// ticksAround leaves room above the highest score for its label, and keeps a flat curve flat.
func ticksAround(low, high float64) scoreTicks {
	span := max(high-low, 0.004)
	step := math.Pow(10, math.Floor(math.Log10(span/4)))
	for _, factor := range []float64{2, 2.5, 2} {
		if span/step > 5 {
			step *= factor
		}
	}
	return scoreTicks{first: max(0, math.Floor((low-span/8)/step)), last: math.Ceil((high + span/8) / step), step: step}
}

type panel struct {
	scoreTicks
	svg *svgElement
	top float64
}

func (p panel) y(score float64) float64 {
	return p.top + plotHeight*(p.last-score/p.step)/(p.last-p.first)
}

func (p panel) drawScale(defaultScore float64) {
	decimals := max(0, -int(math.Floor(math.Log10(p.step))))
	for tick := p.first; tick <= p.last; tick++ {
		y := p.y(tick * p.step)
		p.svg.rule(y, "stroke="+ruleColour)
		p.svg.label(plotLeft-8, y+4, strconv.FormatFloat(tick*p.step, 'f', decimals, 64), "text-anchor=end", "fill="+faintColour)
	}
	y := p.y(defaultScore)
	p.svg.rule(y, "stroke="+faintColour, "stroke-dasharray=5 4")
	p.svg.label(plotRight+8, y-3, "default", "fill="+faintColour)
	p.svg.label(plotRight+8, y+12, report.Score(defaultScore), "fill="+faintColour)
}

// drawCurve spaces the values evenly, in the order given, since they need not be numbers.
func (p panel) drawCurve(curve tune.Curve) {
	var line []string
	labelEvery := (len(curve.Values) + mostLabels - 1) / mostLabels
	for i, value := range curve.Values {
		x, y := plotLeft+(plotRight-plotLeft)*(float64(i)+0.5)/float64(len(curve.Values)), p.y(curve.Scores[i])
		line = append(line, fmt.Sprintf("%.1f,%.1f", x, y))
		radius := 3.0
		if i == curve.Best {
			radius = 6
			p.svg.label(x, y-12, report.Score(curve.Scores[i]), "text-anchor=middle", "font-weight=600")
		}
		p.svg.draw("circle", "", pixels("cx", x), pixels("cy", y), pixels("r", radius), "fill="+curveColour)
		if i%labelEvery == curve.Best%labelEvery {
			p.svg.label(x, p.top+plotHeight+20, value, "text-anchor=middle")
		}
	}
	p.svg.draw("polyline", "", "points="+strings.Join(line, " "), "fill=none", "stroke="+curveColour, "stroke-width=2")
	name := curve.Key
	if len(curve.Held) > 0 {
		name += ", with " + strings.Join(curve.Held, " ")
	}
	p.svg.label((plotLeft+plotRight)/2, p.top+plotHeight+42, name, "text-anchor=middle", "font-weight=600")
}
