# Works out league tables, streaks and records from match results.
Match = Data.define(:round, :home, :away, :goals) do
  def winner = goals[0] == goals[1] ? nil : (goals[0] > goals[1] ? home : away)
  def teams = [home, away]
  def points_for(team) = winner.nil? ? 1 : (winner == team ? 3 : 0)
end

TEAMS = ("A".."T").map { |letter| "Team #{letter}" }

def season(random)
  TEAMS.permutation(2).each_with_index.map do |(home, away), index|
    Match.new(round: index % 38, home:, away:, goals: [random.rand(5), random.rand(4)])
  end
end

def report(matches)
  by_team = matches.flat_map { |match| match.teams.map { |team| [team, match] } }
                   .group_by(&:first).transform_values { |pairs| pairs.map(&:last) }
  table = by_team.map { |team, own| [team, own.sum { |match| match.points_for(team) }] }
                 .sort_by { |team, points| [-points, team] }
  streak = by_team.map do |team, own|
    own.sort_by(&:round).chunk_while { |a, b| a.winner == b.winner }
       .select { |run| run.first.winner == team }.map(&:size).max || 0
  end.max
  draws, decided = matches.partition { |match| match.winner.nil? }
  gaps = table.map(&:last).each_cons(2).map { |higher, lower| higher - lower }
  margins = decided.map { |match| match.goals.inject(:-).abs }.tally
  table.first(3).sum(&:last) + streak + draws.count + gaps.max + margins.max_by(&:last).first +
    matches.each_slice(10).count { |slice| slice.any? { |match| match.goals.sum > 6 } }
end

random = Random.new(3)
p 900.times.sum { report(season(random)) }
