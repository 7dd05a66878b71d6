<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article" dtd-version="1.1" xml:lang="en">
<front><article-meta><article-id pub-id-type="publisher-id">INVENTED-J05</article-id>
<title-group><article-title>Eradication of <italic>Helicobacter pylori</italic> guided by susceptibility testing</article-title>
<trans-title-group xml:lang="fr"><trans-title>Éradication de <italic>Helicobacter pylori</italic> guidée par l’étude de la sensibilité aux antibiotiques</trans-title></trans-title-group></title-group>
<permissions><license license-type="open-access" xlink:href="https://creativecommons.org/licenses/by-nc/4.0/" xml:lang="en"><license-p>CC BY-NC 4.0</license-p></license></permissions>
<abstract><title>Abstract</title>
<sec><title>Background</title><p>Resistance to clarithromycin compromises the eradication of <italic>Helicobacter pylori</italic>.</p></sec>
<sec><title>Methods</title><p>We compared empirical therapy with therapy guided by polymerase chain reaction (PCR) in 350 adults. Eradication was checked with a breath test after six weeks.</p></sec>
<sec><title>Results</title><p>A resistance mutation was present in 23% of the strains. The eradication rate was 90.3% with guided therapy and 77.1% with empirical therapy.</p></sec>
<sec><title>Conclusions</title><p>Testing for resistance before treatment improves the chances of cure.</p></sec>
</abstract>
<trans-abstract xml:lang="fr"><title>Résumé</title>
<sec><title>Contexte</title><p>La résistance à la clarithromycine compromet l’éradication de <italic>Helicobacter pylori</italic>.</p></sec>
<sec><title>Méthodes</title><p>Nous avons comparé un traitement probabiliste à un traitement guidé par réaction de polymérisation en chaîne (PCR) chez 350 adultes. L’éradication a été contrôlée par un test respiratoire après six semaines.</p></sec>
<sec><title>Résultats</title><p>Une mutation de résistance était présente dans 23 % des souches. Le taux d’éradication était de 90,3 % avec le traitement guidé et de 77,1 % avec le traitement probabiliste.</p></sec>
<sec><title>Conclusions</title><p>La recherche d’une résistance avant le traitement améliore les chances de guérison.</p></sec>
</trans-abstract>
</article-meta></front>
</article>
