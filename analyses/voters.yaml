title: Voters, left to right
subtitle: Correspondence analysis and multiple correspondence analysis, by exercises
abstract: >
  Before the presidential election of 1996, the American National Election Studies asked
  {{ data.values.shape[0] }} voters which party they felt close to, and where they put themselves and
  the two candidates between liberal and conservative. The answers are categories, so a PCA will
  not do. What can take its place?

columns:
  party: Party
  self: Own views
  clinton: View of Clinton
  dole: View of Dole
  vote: Vote
  education: Education
  income: Income class
  age: Age
  tv_news: Days of TV news

data: ../data/voters.csv

steps:
  # The file holds codes. Recoding names them, and puts the levels in order.
  - derive:
      annotations:
        party: >
          party | recode({0: 'strong Democrat', 1: 'weak Democrat', 2: 'leans Democrat',
          3: 'independent', 4: 'leans Republican', 5: 'weak Republican', 6: 'strong Republican'})
        self: >
          self | recode({1: 'liberal', 2: 'liberal', 3: 'slightly liberal', 4: 'moderate',
          5: 'slightly conservative', 6: 'conservative', 7: 'conservative'})
        clinton: >
          clinton | recode({1: 'Clinton far left', 2: 'Clinton left', 3: 'Clinton centre left',
          4: 'Clinton centre', 5: 'Clinton right', 6: 'Clinton right', 7: 'Clinton right'})
        dole: >
          dole | recode({1: 'Dole left', 2: 'Dole left', 3: 'Dole left', 4: 'Dole centre',
          5: 'Dole centre right', 6: 'Dole right', 7: 'Dole far right'})
        vote: "vote | recode({0: 'Clinton', 1: 'Dole'})"
        education: >
          education | recode({1: 'no diploma', 2: 'no diploma', 3: 'high school',
          4: 'some college', 5: 'degree', 6: 'higher degree', 7: 'higher degree'})
  - crosstab: {name: counts, rows: party, columns: self}
  - ca: {name: ca, of: counts}
  - mca: {columns: [party, self, clinton, dole], components: 5}
  - associations

report:
  - text: |
      # Two questions

      A *contingency table* counts the people who gave each pair of answers. Write $n_{ij}$ for the
      count in row $i$ and column $j$, and $n$ for the total. The *profile* of a row is its counts
      divided by their sum.
  - table: {result: counts, id: tbl-counts, caption: "Voters by party, in rows, and by their own views, in columns."}

  - exercise:
      title: Profiles
      question: |
        Turn the rows of @tbl-counts into profiles. Which two parties have the most different ones?
        Why compare profiles, and not counts?
      solution:
        - text: |
            The two ends differ most: {{ counts.row_percent.conservative['strong Republican'] | round }}%
            of strong Republicans call themselves conservative, against
            {{ counts.row_percent.conservative['strong Democrat'] | round }}% of strong Democrats. Counts
            would mostly tell us that some parties are larger than others.
        - table: {result: counts.row_percent, digits: 0, caption: "The profiles, in percent."}

  - exercise:
      title: Independence
      question: |
        If party and views were independent, every row would have the same profile, and a cell would
        hold $e_{ij} = n_{i\cdot} n_{\cdot j} / n$ people. How many strong Republicans would be
        liberal? Which cells lie furthest from independence?
      solution:
        - text: |
            We would expect {{ ca.expected.liberal['strong Republican'] | round(1) }}, and find
            {{ counts.values.liberal['strong Republican'] | int }}. @fig-departures shows Pearson's
            residuals $(n_{ij} - e_{ij}) / \sqrt{e_{ij}}$. Their squares add up to
            $\chi^2 = {{ ca.independence.chi2.table | round(1) }}$.
        - departures: {of: ca, id: fig-departures}

  - text: |
      # Correspondence analysis

      Correspondence analysis is a PCA of the profiles with two changes. A row weighs as much as its
      share of the people, $r_i$. And a difference in column $j$ is divided by that column's share
      $c_j$, so that a rare answer is not drowned by a common one:

      $$ d^2(i, k) = \sum_j \frac{1}{c_j} \left( \frac{n_{ij}}{n_{i\cdot}} - \frac{n_{kj}}{n_{k\cdot}} \right)^2 . $$

      The weighted spread of the rows is called the *inertia*, and the axes share it out.
  - biplot: {of: ca, id: fig-map}

  - exercise:
      title: Inertia
      question: |
        The eigenvalues add up to {{ ca.independence.inertia.table | round(3) }}. Show that this is
        $\chi^2 / n$. How many axes can the table have, and how many matter?
      solution:
        - text: |
            The inertia is $\sum_i r_i \sum_j (n_{ij} / n_{i\cdot} - c_j)^2 / c_j$. Since
            $e_{ij} = n r_i c_j$, each term is $(n_{ij} - e_{ij})^2 / (n e_{ij})$. A profile's five shares
            add up to 1, so there are four axes. The first holds
            {{ ca.variance.percent.Dim1 | round }}% of the inertia.
        - scree: {of: ca}

  - exercise:
      title: Read the map
      question: |
        What does the first axis of @fig-map measure? The points lie on an arch: does the second
        axis show a second kind of opinion?
      solution:
        - text: |
            The first axis puts both sets of answers in their natural order, which the analysis was
            never told. The second only sets the two ends against the middle. Such a *horseshoe* is
            the mark of a single gradient.
        - interpretation: {of: ca, most: 2}

  - exercise:
      title: From columns to rows
      question: |
        Take the mean of the columns' positions on the first axis, weighted by the profile of the
        strong Republicans. Compare it with their own position. What factor is missing?
      solution:
        - text: |
            The mean is {{ (ca.scores.Dim1['strong Republican'] * ca.variance.eigenvalue.Dim1 | sqrt) | round(3) }},
            and the position is {{ ca.scores.Dim1['strong Republican'] | round(3) }}. The factor is
            $1 / \sqrt{\lambda_1}$, and the same rule leads from the rows back to the columns. These
            are the *transition formulas*. They are why a row and a column in the same direction
            attract each other, though the distance between them means nothing.
        - identities: {of: ca}

  - text: |
      # More than two questions

      Give each answer a column that is 1 for those who chose it, and 0 for the others. The
      correspondence analysis of this table of *indicators* is a multiple correspondence analysis.
      We add to the two questions where each voter puts Clinton and Dole.
  - categories: {id: fig-levels, ordered: self}

  - exercise:
      title: Small percentages
      question: |
        The first axis now holds only {{ mca.variance.percent.Dim1 | round }}% of the inertia. Is
        the analysis poor? With $Q$ questions and $J$ answers in all, what is the total inertia?
      solution:
        - text: |
            It is $J / Q - 1$, whatever people answer. Most of it only says that nobody gives two
            answers to one question. Greenacre's percentages count the links between different
            questions alone, and give the first axis {{ mca.variance.greenacre.Dim1 | round }}%.
        - table: mca.variance

  - exercise:
      title: Answers that go together
      question: |
        In @fig-levels, where do conservatives put Clinton, and where do liberals put Dole? Which
        questions build each axis?
      solution:
        - text: |
            Each side pushes the other's candidate away. Conservatives see Clinton on the far left, and
            liberals see Dole on the far right. The share of an axis that lies between a question's
            answers is its $\eta^2$, and an eigenvalue is the mean of these.
        - questions
        - interpretation: {most: 2}

  - exercise:
      title: Supplementary columns
      question: The vote took no part in the analysis. How well does the first axis tell it?
      solution:
        - text: |
            The vote accounts for {{ associations.eta2.Dim1.vote | percent(0) }} of the first axis.
        - individuals: {color: vote, ellipses: data}
        - associations: {axes: [1, 2, 3]}

  - text: "# Methods"
  - methods

checks:
  - {name: The inertia is χ² over the total, that: "(ca.variance.eigenvalue | sum - ca.independence.chi2.table / 944) | abs < 1e-12"}
  - {name: An eigenvalue of the MCA is the mean η², that: "(mca.eta2.Dim1 | mean - mca.variance.eigenvalue.Dim1) | abs < 1e-12"}
