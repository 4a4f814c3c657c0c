<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="foldcheck" tests="{{ cases.len() }}" failures="{{ self.count(Element::Failure) }}" errors="{{ self.count(Element::Error) }}" skipped="{{ self.count(Element::Skipped) }}">
    {%- for case in cases %}
    <testcase classname="foldcheck.{{ case.class }}" name="{{ case.name }}" time="{{ case.seconds }}">
      {%- if let Some(problem) = case.problem %}
      <{{ problem.element }} message="{{ problem.message }}">{{ problem.details }}</{{ problem.element }}>
      {%- endif %}
    </testcase>
    {%- endfor %}
  </testsuite>
</testsuites>

