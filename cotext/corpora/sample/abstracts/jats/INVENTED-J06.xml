<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article" dtd-version="1.1" xml:lang="en">
<front><article-meta><article-id pub-id-type="publisher-id">INVENTED-J06</article-id>
<title-group><article-title>The treatment gap in epilepsy in an island population</article-title>
<trans-title-group xml:lang="fr"><trans-title>Le déficit de traitement de l’épilepsie dans une population insulaire</trans-title></trans-title-group></title-group>
<abstract><title>Abstract</title>
<sec><title>Aim</title><p>To estimate the proportion of people with epilepsy who receive no treatment.</p></sec>
<sec><title>Methods</title><p>A door-to-door survey covered 14,200 inhabitants. Suspected cases were examined by a neurologist.</p></sec>
<sec><title>Results</title><p>The prevalence of active epilepsy was 7.6 per 1,000. Nearly 60% of patients were untreated, mainly because of cost and drug shortages.</p></sec>
<sec><title>Conclusion</title><p>A regular supply of free medicines is needed to close this gap.</p></sec>
</abstract>
<trans-abstract xml:lang="fr"><title>Résumé</title>
<sec><title>But</title><p>Estimer la proportion de personnes épileptiques qui ne reçoivent aucun traitement.</p></sec>
<sec><title>Méthodes</title><p>Une enquête en porte-à-porte a couvert 14 200 habitants. Les cas suspects ont été examinés par un neurologue.</p></sec>
<sec><title>Résultats</title><p>La prévalence de l’épilepsie active était de 7,6 pour 1 000. Près de 60 % des patients n’étaient pas traités, principalement en raison du coût et des ruptures de stock de médicaments.</p></sec>
<sec><title>Conclusion</title><p>Un approvisionnement régulier en médicaments gratuits est nécessaire pour combler ce déficit.</p></sec>
</trans-abstract>
</article-meta></front>
</article>
