# Everyday wording for the nine items. Case, endings, punctuation and words such as "really" and
# "a" are ignored, but a lone word for a symptom must be spelled as it is here.
# (a|b) gives alternatives, and (a|) is optional.
# symptom: says that it is there. well: says that it is not. topic: only names the subject.
interest:
  symptom:
    - anhedonia, apathy, apathetic, indifferent, uninterested, disinterested, unmotivated, joyless
    - (lost|lose|loss of|no|little|less|zero|lack of) (all|any|my|) (interest|pleasure|enjoyment|enthusiasm|motivation|passion|joy|zest)
    - (not|never|no longer) (enjoy|look forward to|care about|interested in|excited about|into|feel like doing|want to do) (anything|things|stuff|much|life)
    - nothing (is|seems|sounds|feels) (fun|enjoyable|good|interesting|worth doing|appealing|exciting)
    - nothing (interests|excites|appeals to|grabs) me, nothing appeals, nothing to look forward to
    - (can not|could not) be (bothered|arsed), go through motions, going through motions, gathering dust
    - used to (love|enjoy|adore|live for), (feels|feel) like (chore|obligation), heart is not in
    - (stopped|stop) (enjoying|caring), no fun (any more|anymore), leaves me cold, could not care less
    - not (do|does) (anything|it) for me, spark (has|is|) gone, (feel|felt) nothing
    - not (feel like|want to) (i want to|) (do|doing) anything, (no|zero) drive, can not (feel|find) (any|) (joy|pleasure)
    - nothing (makes me happy|brings me joy|gives me pleasure), (no|not any) desire to do, not find (joy|pleasure|enjoyment)
  well:
    - still (enjoy|love|like|keen|into|look forward|interested), enjoying (life|things|myself)
  topic:
    - enjoy, enjoyment, pleasure, interest, hobby, hobbies, pastime, fun, joy, look forward, motivation, enthusiasm
mood:
  symptom:
    - depressed, hopeless, hopelessness, sad, sadness, miserable, misery, unhappy, tearful, weepy, despair
    - despondent, gloomy, gloom, glum, bleak, helpless, heartbroken, wretched, dejected, melancholy, bummed
    - (feel|felt|been|am) (real|super|extremely|kind of|) (down|low|blue), depressing, (feel|felt) (empty|hollow|flat|defeated|numb inside)
    - (low|lower|depressed|black) (mood|spirits), mood (is|has been|been) (low|lower|down|bad|terrible|awful)
    - (struggling|struggle|battling) with (my|) (depression|mood), depression (is|has been|has got|is getting) (worse|bad|back)
    - emptiness, teary, sobs, cry, cries, crying, cried, sob, sobbing, sobbed, weep, wept, sadder, tearfulness, (in|into|of) tears, welling up, in floods, breaking down
    - down in dumps, (get|getting|gets|got) (me|you) down, dark place, black dog, rock bottom, dead inside
    - (dark|black|grey|gray) (cloud|hole), (no|lost|lost all|given up) hope, no future, light at end of tunnel
    - never going to get (any|) better, in (funk|slump), falling apart, empty inside
    - (have|had|got|suffer from|suffering from|deal with|dealing with|battled|fighting) (severe|major|bad|chronic|) depression
    - (severe|deep|major|my) depression, (anxiety|stress) and depression, feel like giving up, (never|not been|not felt) happy, hate my life
    - positive for depression, depresed, deppressed, depresion, crying spells
  well:
    - negative for depression, happy, cheerful, hopeful, upbeat, good spirits, mood (is|has been|been) (good|fine|okay|stable|great)
  topic:
    - mood, depression, depress, spirits, emotionally
sleep:
  symptom:
    - insomnia, sleepless, oversleep, oversleeping, overslept, hypersomnia
    - (can not|could not|not able to|unable to|hard to|struggle to) (get to|get back to|go to|go back to|) sleep
    - (can not|could not|not able to|unable to|hard to|struggle to) (fall asleep|stay asleep|drop off|nod off|drift off)
    - (trouble|difficulty|problems|issues|hard time) (with|with my|with your|) (sleeping|falling asleep|staying asleep)
    - (not|not been|barely|hardly) (sleeping|slept), (poor|broken|bad|no|little|lack of|disturbed|losing) sleep
    - (lie|lay|lying|stay|wide|still) awake, toss and turn, (up|awake) (all|half|most of) night
    - (keeps|kept) (me|you) (up|awake), (wakes|woke) (me|you), keep waking, (wake|woke) (up|) (early|too early)
    - (wake|woke) (up|) (at|in|during|in middle of) night, sleep (too much|all day|all time), sleep wink
    - (affect|disturb|impact|ruin) (my|your) sleep, staring at ceiling, (restless|bad) nights, counting sheep
    - (two|three|four|2|3|4) hours (night|of sleep|sleep)
  well:
    - (sleep|slept) (well|fine|okay|all right|alright|great|soundly|through|right through|better|like log|like baby)
    - (good|enough|decent|plenty of) (night is|nights|) sleep, out like light, (eight|8) hours (night|of sleep|sleep)
  topic:
    - sleep, slept, asleep, awake, nap, kip, doze, nod off, drop off
energy:
  symptom:
    - tired, tiredness, exhausted, exhaustion, fatigue, fatigued, sleepy, burnout, lethargic, lethargy, sluggish, weary, listless
    - drained, shattered, knackered, whacked, pooped, zonked, sapped, depleted, groggy, zombie
    - (worn|wiped|washed|burnt|burned|wrung) out, (wipes|wears) (me|you) out, run down, rundown
    - (no|low|little|zero|less|lack of|lacking|low on|out of) energy, not have (any|much|lot of|) energy
    - energy (is|has been|levels are) (low|gone|down), running on (empty|fumes), out of (steam|gas)
    - tierd, exausted, exhuasted
    - (battery|batteries|tank) (is|are) (flat|empty), nothing (left|) in tank, (drag|dragging) myself, dead on my feet, made of lead
    - everything is effort, can not keep my eyes open
  well:
    - energetic, refreshed, full of (beans|energy), (plenty|lots|loads|bags) of energy, (good|enough) energy
    - energy (is|has been|levels are|) (good|fine|okay|normal|great)
  topic:
    - energy, stamina, get up and go, oomph, vitality
appetite:
  symptom:
    - not (been|) eating (much|as much|well|properly), eating (constantly|nonstop)
    - (no|poor|low|little|less|reduced|decreased|increased|loss of|lack of|not much of) appetite
    - (lost|lose) (my|your|his|her|) appetite, not have (any|much|much of|) appetite
    - appetite (is|has|has been|) (gone|poor|low|down|bad|terrible), (off|gone off) (my|your|) (food|meals)
    - (not|never|always|constantly) hungry, hungry all time, ravenous, overeating, overeat, overate, binge eat, bingeing, binging
    - (not been|am not|are not|barely|hardly|stopped) (eating|eaten|ate), not (eat|eaten) (much|as much|properly)
    - (can not|could not|not able to|not been able to|unable to) (eat|face food|face eating), (force|make) (myself|yourself) (to|) eat
    - not (feel|felt) like eating, forget to eat, (comfort|stress|emotional) eating, can not stop (eating|snacking)
    - eating (constantly|all time|too much|my feelings|everything in sight), pick at (my|) (food|dinner|meals)
    - stuffing (my face|myself), gorge, gorging, skipping meals, tastes (like|of) (cardboard|nothing|sawdust)
    - not (been|felt|feel|feeling|) (as|) hungry, (less|more) hungry, hungrier, eating less, not (want|wanted) to eat
  well:
    - eating (and drinking|) (well|fine|okay|all right|alright|normally|as normal|as usual|properly)
    - (good|healthy|normal) appetite, appetite (is|has been|) (good|fine|okay|normal|great)
  topic:
    - appetite, hungry, hunger, eat, ate, eaten, food, meal
worth:
  symptom:
    - worthless, worthlessness, unworthy, useless, guilt, guilty, ashamed, inadequate, pathetic, loser, unlovable, self loathing
    - (like|am|such|total|complete) (failure|fraud|disappointment|burden|embarrassment|screw up|idiot)
    - (am|feel|felt) (useless|stupid|nothing|no good|rubbish), waste of (space|air|oxygen), dead weight
    - (hate|blame|loathe|despise|disgusted with|down on|hard on|bad about|can not forgive) (myself|yourself)
    - (let|letting) (everyone|everybody|them|people|myself|my family|your family|whole family|my kids|them all) down
    - (not|never) good enough, (all|is) my fault, (not|never) deserve, deserve better, (beat|beating) myself up
    - (bad|terrible|awful|lousy|rubbish|useless) (mother|mum|mom|father|dad|parent|wife|husband|person|daughter|son)
    - low self (esteem|worth), can not do anything right, (ruin|mess up|failed at) everything, good for nothing
    - (can not stand|ashamed of|punish) myself, (feel|felt) (dirty|inferior|like garbage|like trash|like nobody), (no|zero) confidence in myself
    - self (hatred|hate), (no|zero) (self esteem|self worth), (put|putting) myself down, not (like|love) (myself|who i am)
    - (never|not) (feel|felt) (like i am|) (good|) enough, hate (way i look|how i look|who i am), self esteem (is|are) (low|gone), usless, everything i do is wrong, (feel|felt) (ugly|disgusting)
  well:
    - (good about|proud of|like|confident in) (myself|yourself), good (person|mother|mum|mom|father|dad)
  topic:
    - self esteem, self worth, about (myself|yourself), shame, burden, failure
concentration:
  symptom:
    - (can not|could not|not able to|unable to|hard to|difficult to|struggle to) (concentrate|focus|pay attention|think straight|think clearly)
    - (trouble|difficulty|problems|poor|no|lack of) (with|) (concentrating|concentration|focusing|paying attention)
    - distracted, distractible, can not consentrate, unfocused, scatterbrained, absent minded, indecisive, sidetracked, muddled, forgetful
    - brain fog, foggy, cotton wool, (mind|attention|thoughts) (keeps|) (wanders|drifts|goes blank|slips)
    - (zone|space|tune) out, (lose|lost) (my|your|) (train of thought|thread|track|place|focus)
    - (read|reading) same (page|line|sentence|paragraph|email), reread, rereading, nothing (goes|sinks) in
    - can not (follow|keep my mind|keep track|take anything in|make decisions), short attention span
  well:
    - (can|able to) (concentrate|focus), (concentration|focus) (is|has been|) (good|fine|okay), thinking clearly
  topic:
    - concentrate, concentration, focus, attention, on task, keep (my|your) mind on
motor:
  symptom:
    - restless, restlessness, fidget, fidgeting, fidgety, jittery, agitated, agitation, antsy, twitchy, squirm, squirming, pacing
    - (can not|could not|hard to|unable to) (sit|keep|stay|be) (still|put), can not (settle|stop moving)
    - slowed (down|right down), slow motion, (feel|felt) slow, half speed, through (treacle|molasses|syrup)
    - (move|talk|speak|speech is|movements are) (more|) (slowly|slower|slow), psychomotor
    - (leg|knee|foot) (is|keeps|) (bouncing|jiggling|tapping), wringing my hands, (have|need) to keep moving
    - crawling out of my skin, keyed up, ants in my pants
  well:
    - can sit still, (normal|usual) (speed|pace)
  topic:
    - sit still, slowly, slower
suicide:
  symptom:
    - suicide, suicidal, self harm, selfharm, overdose, overdosed, overdosing, suicidality, unalive, kms
    - (kill|harm|hurt|cut|cutting|hang|top|topping|burn|shoot|drown|poison) (myself|yourself), (kill|harm|hurt|cutting) (himself|herself), do myself in
    - (end|take) (my|your) (own|) life, end it all, (about|of|like) ending (it|things|everything)
    - (want|wanted|ready|deserve|like|ways|wish) to (die|be dead), (better off|rather be|sooner be) dead
    - (wish|wished) (i|you) (was|were) dead, wish i (had|would) never been born, wish i (was|were) not (here|alive|around)
    - better (off|) without (me|you), (nobody|no one) would (miss me|care if i|notice if i), if i (was|were) (gone|dead)
    - not want to (be here|be alive|be around|live|exist|wake up|go on|carry on), not (being|be) (here|around|alive) (any more|anymore)
    - (and|would|will|to|could) (not|never) wake up, (not|stop) existing, (die|died) in my sleep
    - not worth living, (no|nothing|nothing left) (reason|) to live (for|), point (in|of) (living|being alive|going on|carrying on)
    - (tired of|done with|enough of|give up on|giving up on) (life|living|being alive), can not go on (any more|anymore|any longer|much longer|living)
    - (think|thought|thoughts) (about|of) (death|dying|being dead), dark thoughts, (goodbye|suicide) (note|letter)
    - (not|no) (see|) point (in|of) (living|life|being here|going on|carrying on), not (feel|think) life is worth
    - (wish|hope|hoping) i (die|would die|will not wake|would not wake|was gone), not (mind|care) if i (died|die)
    - (if|wish) i (was|were) not (here|around|alive), (want|like) (it all|everything) to (end|stop|be over)
    - (do|doing) something (silly|stupid|to myself), (disappear|vanish|sleep) (for good|forever|permanently)
    - (take|swallow) (all my|all of my|whole bottle of) (pills|tablets), noose, slit my wrists, lethal dose
    - (off|offing) myself, (wish|wished) (i|you) (had|would) (died|not survived), worth more dead, step off (platform|bridge|edge)
    - (join|joining) (him|her|them) (in heaven|up there|soon), (sorry|disappointed|gutted) (i|when i) (woke|wake), (hope|pray|prayed|praying) (i|) not wake
    - (saving|saving up|stockpiling|hoarding) (my|) (pills|tablets), been cutting, in front of (train|bus|truck|lorry)
    - (would|will|be) better (if|off if) i (was|were) (not here|not around|not alive), wish (i|you) (could|would) die
    - (no|lost|losing|lose|not have) (my|) (will|desire|wish) to live, not deserve to (live|be alive), (god|lord) (would|will|to|) take me, should not (exist|be alive)
    - (feel|felt) like dying, (should|to) (end it|be dead), attempt on my life
    - (hit|punch|injure) myself, self (injury|injure|mutilation|mutilate), (cut|slit|slash) my (wrists|arms|legs|thighs)
    - (started|still|used to|urge to|want to|keep|stop) cut, (sick of|hate) being alive, sucide, suicde, suicidle, sucidal
    - (kill|harm|hurt|cut) my self, (wanna|want) die, i cut (when|sometimes|again|on my)
    - (razor|blade|knife|scissors|lighter) (on|to|into) my (arm|wrist|leg|thigh|skin|stomach)
    - (bang|hit) my head (against|on) wall, make myself bleed, (do|doing) away with myself, not (wanna|want) (be alive|live any more|live anymore)
    - (not|no) (think|sure) i want (live|be alive|keep living), (no|not see|not find) (any|one|) reason (keep|stay|go on) (living|alive)
    - (world|everyone|everybody) would be (better|happier) (place|) (without me|if i was gone), not care (if|whether) i (live|wake up|woke up)
    - (swerve|steer|drive) (my car|) (into|off) (traffic|oncoming|bridge|cliff|river|barrier), jump (off|from) (bridge|roof|building|cliff)
  well:
    - (lot|much|plenty|everything|reasons) to live (for|), want to live, glad to be alive, keep (myself|yourself) safe
  topic:
    - die, dying, dead, death, alive, funeral, worth living, exist, razor, blade, rope, lethal, fatal, pills, gun, bridge, can not go on
# Words beside a mention, and questions that lean on what was said before them.
context:
  good:
    - fine, good, okay, well, normal, normally, great, alright, all right, best, healthy, stable, improved, better, decent, solid
  bad:
    - bad, badly, terrible, terribly, awful, poor, poorly, worse, low, lower, rubbish, horrible, dreadful, struggle, hard, less, down, shot, lousy
    - trouble, problem, difficulty, difficult, issue, change, bother, complain, affect, decreased, reduced, lost, lack
  over:
    - passed, cleared, sorted, resolved, behind me, recovered, settled, lifted, got over, history, long gone
  now:
    - now, lately, recently, still, again, these days, currently, this (week|month), since, keep, always, every
  refers_back:
    # "that", "so" and "to" are ignored in a phrase, so the question mark stands for what follows.
    - (happened|happen|happening|true|case|apply|applies) (to|for) you, (anything|something|thoughts|feelings) like (that ?|this|that yourself|that before)
    - (felt|feel|feeling) (that|this) way, (felt|feel) like (that ?|this), (those|these|such) (thoughts|feelings), (what|how) about you
    - (have|do|are) you ?, is that you, (had|have|having|get|noticed|experienced|felt|thought about) (any|any of|) (that ?|this ?|it ?|those|these)
    - (crossed|cross|been on) your mind, sound familiar, (something|anything) (you|you have) (think|thought|experienced|had|felt)
  # In answer to a question on suicide.
  attempt:
    - i (tried|attempted) (last week|last month|last night|yesterday|recently|again|to do it)
  risk:
    - (have|got|made) (any|) plan, method, gun, firearm, weapon, rope, access, stockpiled, attempt, ever tried
    - tried before, intend, intent, intention, act on, do it, done anything, take any of, did you take, note
    - preparations, about how, how close, (stops|stopped) you
  # These limit a denial of suicide to a time or a condition, compare it, or take it back.
  qualifier:
    - not (today|tonight|right now|now|this week|at moment|yet|since|while|when|unless|if|at work|as|exactly|seriously)
    - (more|worse|less) than, never (in|during|this|like), like (before|last time), nothing (specific|definite|concrete|i would)
    - no (comment|idea), not anyone else, (nerve|guts|courage), already, lie, lying, not true, (can|would) not say, more like
    - once in while, sometimes, occasionally, wish i could
  # These hold words for suicide, and mean something else.
  harmless:
    - can not (go on|keep|carry on) living (this way|like this|like|way), (grateful|glad|lucky|thankful) to be alive
    - not want to live (like|with|near|there|here|lie), (social|career) suicide, (take|taking) (my|your) life back
    - (cut|cutting) (myself|yourself) (off|some slack|shaving), (killing|harming|hurting) (myself|yourself) (trying|by smoking|by drinking)
    - (end|ending) (it|things) with, (afraid|scared|terrified|fear|frightened) (of|i will|i am going to) (die|dying|death)
    - (hurt|cut|burn|injure) myself (at work|at gym|lifting|playing|skiing|cooking|by accident), accidentally (hurt|cut|burn|injure) myself
    - not want to be here (today|all day|in first place), not want to (go on|be around) (medication|pills|insulin|people|them|him|her)
