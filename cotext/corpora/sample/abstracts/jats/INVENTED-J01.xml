<?xml version="1.0" encoding="UTF-8"?>
<!-- The studies and figures in this file are invented for cotext's sample and are not medical evidence. -->
<article xmlns:xlink="http://www.w3.org/1999/xlink" article-type="research-article" dtd-version="1.1" xml:lang="en">
<front><article-meta><article-id pub-id-type="publisher-id">INVENTED-J01</article-id>
<title-group><article-title>Fluoride varnish and dental caries in preschool children</article-title>
<trans-title-group xml:lang="fr"><trans-title>Vernis fluoré et carie dentaire chez les enfants d’âge préscolaire</trans-title></trans-title-group></title-group>
<permissions><license license-type="open-access" xlink:href="https://creativecommons.org/licenses/by/4.0/" xml:lang="en"><license-p>CC BY 4.0</license-p></license></permissions>
<abstract><title>Abstract</title>
<sec><title>Objective</title><p>To evaluate the effect of fluoride varnish applied at school on dental caries.</p></sec>
<sec><title>Methods</title><p>We followed 560 children aged 3 to 5 years for two years. Half of them received varnish every six months.</p></sec>
<sec><title>Results</title><p>New lesions appeared in 22% of treated children and 35% of controls. The benefit was greater in disadvantaged neighbourhoods.</p></sec>
<sec><title>Conclusion</title><p>Applying varnish at school can reduce inequalities in oral health.</p></sec>
</abstract>
<trans-abstract xml:lang="fr"><title>Résumé</title>
<sec><title>Objectif</title><p>Évaluer l’effet sur la carie dentaire d’un vernis fluoré appliqué à l’école.</p></sec>
<sec><title>Méthodes</title><p>Nous avons suivi pendant deux ans 560 enfants de 3 à 5 ans. La moitié d’entre eux ont reçu du vernis tous les six mois.</p></sec>
<sec><title>Résultats</title><p>De nouvelles lésions sont apparues chez 22 % des enfants traités et 35 % des témoins. Le bénéfice était plus marqué dans les quartiers défavorisés.</p></sec>
<sec><title>Conclusion</title><p>L’application de vernis à l’école peut réduire les inégalités de santé bucco-dentaire.</p></sec>
</trans-abstract>
</article-meta></front>
</article>
