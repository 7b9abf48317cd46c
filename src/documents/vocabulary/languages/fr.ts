import type { Language } from '../language.js';

export const fr: Language = {
  fields: {
    id: 'identifiant',
    title: 'titre, nom, tâche, dette, dette technique, problème, élément, fonctionnalité, sujet, intitulé, livrable',
    status: 'statut, état, avancement',
    priority: 'priorité',
    severity: 'sévérité, gravité, criticité',
    owner: 'responsable(s), assigné(e), assigné(e) à, propriétaire, porteur, qui',
    target: 'échéance, date (cible/limite/prévue), cible, délai',
    milestone: 'jalon, version cible',
    closed: 'clos le, (fermé/résolu/terminé/corrigé) le, date de (clôture/résolution)',
    revisit: 'à revoir quand, à revoir le, déclencheur',
    snooze: 'reporté au',
    exitCriteria: 'critère(s) (de sortie/d’acceptation/de clôture)',
    dependsOn: 'dépend de, dépendance(s), bloqué(e) par, prérequis',
    resolution: 'résolu (dans/par)',
    description: 'résumé',
    effort: 'charge, estimation',
    detail:
      'risque, emplacement, fichier(s), contexte, solution proposée, pourquoi, catégorie, remarque(s), contournement, constat',
    tally: 'signification, métrique, auteur, indicateur',
    updated: 'dernière mise à jour, mis à jour le',
    review: 'prochaine (revue/révision)',
  },
  statuses: {
    open: 'à faire, ouvert(e)(s), non (commencé/démarré/résolu)(e), (planifié/prévu/reporté)(e)(s), à traiter, en attente',
    in_progress: 'en cours, en revue, partiel, partiellement',
    blocked: 'bloqué(e)(s), en pause, suspendu(e)',
    done: '(terminé/fait/résolu/fermé/corrigé/livré/réalisé/traité/implémenté)(e)(s), clos',
    dropped: '(abandonné/annulé/rejeté/écarté)(e)(s)',
  },
  priorities: {
    P0: 'critique(s), bloquant(e)(s)',
    P1: 'haut(e/es/), élevé(e)(s), majeur(e)(s)',
    P2: 'moyen(ne/nes/s/)',
    P3: 'bas(se/ses/), faible(s), mineur(e)(s)',
  },
  sections: {
    aside: `légende …, modèle, comment …, règles …, sommaire, table des matières, historique …, journal des modifications,
      hors périmètre, critères …, statistiques, glossaire, exemple`,
    commentary:
      'résumé, synthèse, vue d’ensemble, contexte, objectif(s), métriques …, risques, processus …, état actuel',
    work: 'dette(s) …, tâches …, problèmes …, améliorations …, feuille de route, à venir, (court/moyen/long) terme',
  },
  stages: 'étape, jalon, semaine, lot',
  plans: 'feuille de route, prochaines étapes, recommandations, calendrier',
  filler: 'le, les, des, du, et, dette(s), technique(s), tâche(s), problème(s), éléments, priorité, récemment',
  placeholders: 'aucun(e), personne, à (définir/déterminer), non assigné(e), néant',
  months: 'janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre',
};
